"""Erased words are in no file of the store, while `serve` still runs."""

import base64
import json
import re
import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

from harness.networks import SPARE_AIRCRAFT
from harness.process import wait_for
from harness.service import DAY, serving
from harness.workspace import binaries

CLI = binaries() / "skymarshal"
WORD = "Quaxelbrunn"
BODY = re.compile(rb'"B":"([A-Za-z0-9+/]+)')


def inflated(body):
    """As much as can be read of a body that may be cut short."""
    with suppress(zlib.error):
        return zlib.decompressobj(-15).decompress(base64.b64decode(body + b"A" * (-len(body) % 4)))
    return b""


class Store:
    """Items are deflated and in base64, so a search for the word alone would never find it."""

    def __init__(self, folder):
        self.folder = folder
        self.pieces = set()

    def items(self):
        """The keys of those that hold the word now. Their bytes are remembered."""
        with closing(sqlite3.connect(f"file:{self.folder}/store.db?mode=ro", uri=True)) as store:
            rows = store.execute("SELECT pk, sk, item_json FROM skymarshal").fetchall()
        bodies = [(pk + sk, body) for pk, sk, item in rows for body in BODY.findall(item.encode())]
        holding = {key: body for key, body in bodies if WORD.encode() in inflated(body)}
        # The end of a long one lies in a page of its own, without the start that names it.
        self.pieces |= {body[-48:-8] for body in holding.values() if len(body) > 4096}
        return sorted(holding)

    def files(self):
        def holds(content):
            texts = [content, *map(inflated, BODY.findall(content))]
            is_legible = any(WORD.encode() in text for text in texts)
            return is_legible or any(piece in content for piece in self.pieces)

        return [path.name for path in self.folder.iterdir() if holds(path.read_bytes())]

    def assert_erased_by(self, erase):
        assert self.items()
        assert self.files()
        assert erase()[0] in (200, 204)
        assert (self.items(), self.files()) == ([], [])


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "data")


@pytest.fixture
def service(store):
    options = ["--network", SPARE_AIRCRAFT, "--data", store.folder, "--now", f"{DAY}T10:00Z"]
    with serving(CLI, *options) as service:
        yield service


def settled(service, ticket_id):
    path = f"/v1/tickets/{ticket_id}"
    wait_for("the ticket", lambda: service.call("GET", path)[1]["status"] != "running")
    return path


def test_a_cases_report_answers_and_reasons(service, store):
    event = {"id": "1", "report": f"D-AZZA is grounded for a while, says {WORD}"}
    path = "/v1/cases/" + service.call("POST", "/v1/disruptions", event)[1]["case_id"]
    for verb, body in [
        ("clarify", {"answer": f"ask {WORD}"}),
        ("revise", {"report": "ZZ412 delayed 3 hours, hydraulic leak"}),
        ("reject", {"reason": f"{WORD} said no"}),
    ]:
        service.settle()
        assert service.call("POST", f"{path}/{verb}", body)[0] < 300
    store.assert_erased_by(lambda: service.call("POST", f"{path}/erase"))


def test_a_remark_in_a_plan_that_waits_in_the_outbox(service, store):
    remark = {"remarks": [{"tail": "D-AZZB", "text": f"Galley checked by {WORD}"}]}
    assert service.call("PATCH", "/v1/network", remark)[0] == 200
    event = json.loads((SPARE_AIRCRAFT / "event.json").read_text())
    path = "/v1/cases/" + service.call("POST", "/v1/disruptions", event)[1]["case_id"]
    service.settle()
    assert service.call("POST", f"{path}/approve", {"option": "A"})[0] == 200
    [before] = service.listed("/v1/outbox", "plans")
    assert service.call("POST", f"{path}/erase")[0] == 200
    [after] = service.listed("/v1/outbox", "plans")
    assert (WORD in str(before), WORD in str(after)) == (True, False)
    assert after["plan"]["legs"] == before["plan"]["legs"]
    # The remark is the network's own, and ends with that.
    assert [key for key in store.items() if "network" not in key] == []


def test_a_tickets_message_and_its_uncollected_reply(service, store):
    text = f"I am {WORD}. My lawyer will write."
    message = {"id": "1", "booking_id": "BZZ412", "message": text}
    path = settled(service, service.call("POST", "/v1/tickets", message)[1]["ticket_id"])
    assert service.call("POST", f"{path}/approve", {"reply": f"Dear {WORD}, noted."})[0] == 200
    wait_for("the reply", lambda: WORD in str(service.listed("/v1/replies", "replies")))
    other = {"id": "2", "booking_id": "BZZ413", "message": "When do we leave?"}
    settled(service, service.call("POST", "/v1/tickets", other)[1]["ticket_id"])
    store.assert_erased_by(lambda: service.call("POST", f"{path}/erase"))
    assert [reply["booking_id"] for reply in service.listed("/v1/replies", "replies")] == ["BZZ413"]


def test_a_message_that_came_by_the_front_door(service, store):
    request = {"text": f"I am {WORD}. Am I owed compensation?", "booking_id": "BZZ412"}
    path = settled(service, service.call("POST", "/v1/requests", request)[1]["ticket_id"])
    service.call("POST", f"{path}/cancel", {"reason": "Done"})
    store.assert_erased_by(lambda: service.call("POST", f"{path}/erase"))


def test_a_session(service, store):
    ask = {"question": f"Which flights has {WORD} booked?", "session": "mine"}
    assert service.call("POST", "/v1/questions", ask)[0] == 200
    store.assert_erased_by(lambda: service.call("DELETE", "/v1/sessions/mine"))


def test_what_was_deleted_just_before_a_crash(service, store):
    service.process.kill()
    service.process.wait()
    with closing(sqlite3.connect(store.folder / "store.db")) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.executescript(f"CREATE TABLE gone AS SELECT '{WORD}'; DROP TABLE gone")
    assert store.files()
    with serving(CLI, "--data", store.folder):
        wait_for("the words to go", lambda: not store.files())
