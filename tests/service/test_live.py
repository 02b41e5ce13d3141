"""Following the operation, and finding things in it."""

from collections.abc import Iterator
from typing import Any

import pytest

from harness.networks import SPARE_AIRCRAFT
from harness.service import Service, serving
from harness.workspace import binaries

CLI = binaries() / "skymarshal"
LISTS = ("aircraft", "crew", "legs", "duties", "maintenance")
LISBON = "ZZ412/2026-12-14/FRA"


@pytest.fixture
def service() -> Iterator[Service]:
    with serving(CLI, "--network", SPARE_AIRCRAFT, "--now", "2026-12-14T10:00Z") as service:
        yield service


def report(service: Service, words: str) -> str:
    _, answer = service.call("POST", "/v1/disruptions", {"id": words[:5], "report": words})
    service.settle()
    return str(answer["case_id"])


def test_the_pieces_add_up_to_the_network_and_only_those_that_changed_come_again(
    service: Service,
) -> None:
    held: dict[str, Any] = {}

    def catch_up() -> list[str]:
        """The flights that came."""
        answer = service.get(f"/v1/network/changes?held={'.'.join(held)}")
        fresh = {it["name"]: it["content"] for it in answer["pieces"] if "content" in it}
        pieces = {it["name"]: (held | fresh)[it["name"]] for it in answer["pieces"]}
        held.clear()
        held.update(pieces)
        whole = service.get("/v1/network")
        for name in LISTS:
            entries = [entry for piece in held.values() for entry in piece[name]]
            assert sorted(entries, key=str) == sorted(whole[name], key=str)
        assert answer["network"] == whole | {name: [] for name in LISTS}
        assert answer["disruptions"] == service.get("/v1/disruptions")["disruptions"]
        return [leg["flight"] for piece in fresh.values() for leg in piece["legs"]]

    assert catch_up() == ["ZZ100", "ZZ101", "ZZ412", "ZZ413"]
    assert catch_up() == []
    case = report(service, "D-AZZA AOG until 16:00Z")
    assert catch_up() == ["ZZ412", "ZZ413"]
    service.call("POST", f"/v1/cases/{case}/approve", {"option": "A", "revision": 1})
    assert catch_up() == ["ZZ412", "ZZ413"]


def test_the_pulse_changes_with_what_it_stands_for(service: Service) -> None:
    calm = service.get("/v1/pulse")
    assert calm["now"] == "2026-12-14T10:00:00Z"
    assert service.get("/v1/pulse") == calm
    report(service, "MVT\nZZ101/14.DAZZA.FRA\nAA/0945")
    landed = service.get("/v1/pulse")
    assert (landed["operation"] != calm["operation"], landed["cases"]) == (True, calm["cases"])
    report(service, "D-AZZA AOG until 16:00Z")
    grounded = service.get("/v1/pulse")
    assert grounded["operation"] != landed["operation"]
    assert grounded["cases"] != landed["cases"]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("zz%20412", [LISBON]),
        ("41", [LISBON, "ZZ413/2026-12-14/LIS"]),
        ("dazz", ["D-AZZA", "D-AZZB"]),
        ("a3", ["A3"]),
        ("bzz10", ["BZZ100", "BZZ101"]),
        ("nobody", []),
    ],
)
def test_a_name_is_found_by_how_it_begins(service: Service, name: str, found: list[str]) -> None:
    assert [it["id"] for it in service.get(f"/v1/network/find?name={name}")["found"]] == found


def test_a_booking_leads_to_its_legs_and_they_to_their_reasons(service: Service) -> None:
    case = report(service, "D-AZZA AOG until 16:00Z")
    booking = service.get("/v1/bookings/bzz412")
    assert (booking["legs"], booking["journeys"][0]["late_minutes"]) == ([LISBON], 315)
    service.call("POST", f"/v1/cases/{case}/approve", {"option": "A", "revision": 1})
    story = service.get(f"/v1/network/reasons?legs={LISBON}")
    assert [(it["leg"], it["former_tail"]) for it in story["legs"]] == [(LISBON, "D-AZZA")]
    assert {it["case_id"] for it in story["changes"]} == {case}
    of_tail = service.get("/v1/network/reasons?of=D-AZZA")["changes"]
    assert {it["source"] for it in of_tail} == {"report", "decision"}

    assert service.call("GET", "/v1/bookings/nobody")[0] == 404
    assert service.call("GET", "/v1/network/find?name=z-")[0] == 400
    assert service.call("GET", f"/v1/network/reasons?legs={',' * 100}")[0] == 400
