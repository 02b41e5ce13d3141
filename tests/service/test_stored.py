"""A data folder that a release wrote must open, whole, in every later one.

Each folder under tests/fixtures/stores holds a store and what the API said of it. Never record one
again: RECORD_STORE=NAME adds another, for a release that stores something new.
"""

import gzip
import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from harness.process import run, wait_for
from harness.service import DAY, serving
from harness.workspace import ROOT, binaries

CLI = binaries() / "skymarshal"
STORES = ROOT / "tests" / "fixtures" / "stores"
SCENARIO = ROOT / "tests" / "scenarios" / "spare-aircraft"
# A century, so that neither expiry nor retention ever changes a fixture.
OPTIONS = ["--now", f"{DAY}T10:00Z", "--retention", "36500", "--approval-timeout", "3153600000"]
CHANGING = {"age_seconds"}
# Format 1 counted an approved delay twice, and so priced 100 hotel rooms that were not needed.
CORRECTED_TOTALS = {"82444.00": "69444.00"}


def record_networks(data):
    """One that takes several items, and then the scenario's in its place."""
    run([CLI, "sample", "--out", data / "large", "--aircraft", "120"])
    with serving(CLI, "--network", data / "large", "--data", data, *OPTIONS) as it:
        large = it.call("GET", "/v1/network")[1]["version"]
        zipped = shutil.make_archive(data / "scenario", "zip", SCENARIO)
        assert it.call("PUT", "/v1/network", (data / zipped).read_bytes())[0] == 200
    return [f"/v1/network?version={large}&from={DAY}T10:00Z&until={DAY}T10:05Z"]


def record_questions(data):
    """A question lasts a day, so these are asked fifty years from now."""
    library = run(["faketime", "now", "printenv", "LD_PRELOAD"]).strip()
    later = {"LD_PRELOAD": library, "FAKETIME": "+50y", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    paths = ["/v1/sessions", "/v1/sessions/morning"]
    with serving(CLI, "--data", data, *OPTIONS, env=later) as it:
        for ask in (
            {"question": "How many flights leave Frankfurt today?"},
            {"question": "And Lisbon?"},
            {"question": "Which is the best?"},
            {"sql": "SELECT origin, count(*) FROM flights GROUP BY origin"},
        ):
            answer = it.call("POST", "/v1/questions", ask | {"session": "morning"})[1]
            path = f"/v1/questions/{answer['question_id']}"
            paths += [path, f"{path}/audit"]
    return paths


def is_quiet(service):
    tickets = service.listed("/v1/tickets?status=all", "tickets")
    is_told = any(ticket["case_id"] for ticket in tickets)
    return is_told and all(ticket["state"] in ("completed", "escalated") for ticket in tickets)


def record(fixture, data):
    paths = record_networks(data) + record_questions(data)
    with serving(CLI, "--data", data, *OPTIONS) as it:

        def case(report, *acts):
            event = {"id": report, "report": report}
            path = "/v1/cases/" + it.call("POST", "/v1/disruptions", event)[1]["case_id"]
            for verb, body in acts:
                it.settle()
                assert it.call("POST", f"{path}/{verb}", body)[0] < 300
            it.settle()
            return [path, f"{path}?revision=1", f"{path}/audit"]

        paths += ["/v1/cases", "/v1/disruptions", "/v1/network", "/v1/network/audit", "/v1/outbox"]
        paths += case("D-AZZB is late", ("withdraw", {"reason": "Misheard"}))
        clarify = ("clarify", {"answer": "until 16:00Z"})
        vague = "D-AZZA is grounded for a while"
        paths += case(vague, clarify, ("approve", {"option": "A", "revision": 2}))
        paths += case("ZZ412 delayed 40 minutes, atc", ("approve", {"option": "A"}))
        paths += case(f"MVT\nZZ101/{DAY[-2:]}.DAZZA.FRA\nAA0938/0945")
        paths += case("ASM\nUTC\nTIM OPER\nZZ413/14DEC26\nLIS141510 FRA141810")
        paths += case("METAR LPPT 140950Z 00000KT 3000 BR SCT010 09/08 Q1024")
        news = ("revise", {"report": "ZZ413 delayed 90 minutes, atc"})
        paths += case("ZZ413 delayed 70 minutes, atc", news)
        for text in ("Am I owed compensation?", "When do we leave? My lawyer will write."):
            message = {"id": text, "booking_id": "BZZ412", "message": text}
            path = "/v1/tickets/" + it.call("POST", "/v1/tickets", message)[1]["ticket_id"]
            paths += [path, f"{path}/audit"]
        assert it.call("PUT", "/v1/controls", {"budgets": {"user_day": 3}})[0] == 200
        paths += ["/v1/controls", "/v1/tickets", "/v1/tickets?status=all", "/v1/replies"]
        wait_for("the passengers to be told", lambda: is_quiet(it))
        answers = {path: it.call("GET", path)[1] for path in paths}
        assert all(it.call("GET", path)[0] == 200 for path in paths)
    with closing(sqlite3.connect(data / "store.db")) as store:
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    fixture.mkdir(parents=True)
    (fixture / "store.db.gz").write_bytes(gzip.compress((data / "store.db").read_bytes()))
    (fixture / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))


def assert_holds(now, then, place):
    """A later release may add fields, and nothing else."""
    if isinstance(then, dict):
        for field in then.keys() - CHANGING:
            assert_holds(now[field], then[field], f"{place}.{field}")
    elif isinstance(then, list):
        for number, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    else:
        assert now == then, place


def unwarned(answer):
    """Once the waiting case's deadline has come, the sweep records a warning on it."""
    if answer.get("events") and answer["events"][-1]["kind"] == "deadline_near":
        answer["events"].pop()
    for case in answer.get("cases", [answer]):
        if case.get("status") == "awaiting_approval":
            case.pop("updated_at", None)
    return answer


def test_there_is_a_store_to_open(tmp_path):
    if name := os.environ.get("RECORD_STORE"):
        record(STORES / name, tmp_path)
    assert list(STORES.glob("*/store.db.gz"))


@pytest.mark.parametrize("fixture", sorted(STORES.glob("*")), ids=lambda path: path.name)
def test_a_released_store_opens_whole_and_its_waiting_case_can_be_approved(fixture, tmp_path):
    (tmp_path / "store.db").write_bytes(gzip.decompress((fixture / "store.db.gz").read_bytes()))
    answers = json.loads(gzip.decompress((fixture / "answers.json.gz").read_bytes()))
    with serving(CLI, "--data", tmp_path, *OPTIONS) as service:
        for path, answer in answers.items():
            assert_holds(unwarned(service.call("GET", path)[1]), unwarned(answer), path)
        cases = service.listed("/v1/cases?state=open", "cases")
        assert cases
        for waiting in sorted(cases, key=lambda case: case["received_at"]):
            path = f"/v1/cases/{waiting['case_id']}"
            stored = service.get(path)["options"][0]["cost"]["total"]
            replayed = service.call("POST", f"{path}/replay")[1]["options"][0]
            assert replayed["total"] == CORRECTED_TOTALS.get(stored, stored)
            assert replayed["matches"] == (stored not in CORRECTED_TOTALS)
        approval = {"option": "A", "revision": waiting["revision"]}
        assert service.call("POST", f"{path}/approve", approval)[0] == 200
        for ticket in answers.get("/v1/tickets", {"tickets": []})["tickets"]:
            path, reply = f"/v1/tickets/{ticket['ticket_id']}/approve", {"reply": "We will write."}
            # The approval above may have changed its flights, which is told once.
            statuses = [service.call("POST", path, reply)[0] for _ in range(2)]
            assert statuses.count(200) == 1


def test_a_released_store_keeps_its_decisions_through_a_message_an_upload_and_a_restart(tmp_path):
    stored = (STORES / "format-1" / "store.db.gz").read_bytes()
    (tmp_path / "store.db").write_bytes(gzip.decompress(stored))
    files = {path.name: path.read_text() for path in SCENARIO.iterdir() if path.is_file()}
    weather = b"METAR EDDF 140950Z 24008KT CAVOK 04/01 Q1018"
    with serving(CLI, "--data", tmp_path, *OPTIONS) as service:
        before = service.get("/v1/network")
        assert any(leg["departure"] != leg["published"] for leg in before["legs"])
        assert service.call("POST", "/v1/disruptions", weather)[0] == 202
        assert service.call("PUT", "/v1/network", {"files": files})[1]["misfits"] == []
    with serving(CLI, "--data", tmp_path, *OPTIONS) as service:
        assert service.get("/v1/network")["legs"] == before["legs"]
        earlier = service.get(f"/v1/network?version={before['version']}")["legs"]
        assert [leg["departure"] for leg in earlier] == [leg["departure"] for leg in before["legs"]]
