"""`skymarshal play`."""

import os
import subprocess

import pytest

from benchmark.day.traffic import legs, on_time, play
from harness.service import DAY, TOKEN, delay, serving, shuttles
from harness.workspace import binaries

CLI = binaries() / "skymarshal"


@pytest.fixture
def service(tmp_path):
    with serving(CLI, "--network", shuttles(tmp_path / "network", 3), "--in-memory") as service:
        yield service


def test_a_day_on_time_opens_no_case_however_often_it_is_played(service, tmp_path):
    day = on_time(legs(tmp_path / "network"))
    versions = set()
    for _ in range(2):
        assert play(CLI, service, tmp_path, day)["recorded"] == 12
        versions.add(service.get("/v1/network")["version"])
    assert (len(versions), service.listed("/v1/cases", "cases")) == (1, [])


def test_a_slipping_delay_is_decided_twice_and_flown(service, tmp_path):
    day = [
        delay("first", 0, 40) | {"at": f"{DAY}T07:00Z"},
        delay("later", 0, 90) | {"at": f"{DAY}T08:20Z"},
        {"at": f"{DAY}T14:00Z", "report": "METAR EDDF 141400Z 24008KT CAVOK 04/01 Q1018"},
    ]
    account = play(CLI, service, tmp_path, day, "--fly", "--approve", "legal")
    assert (len(account["approvals"]), account["first_approvals"], account["open"]) == (2, 1, {})
    flown = {leg["flight"]: leg for leg in service.get("/v1/network")["legs"]}
    assert {(leg["state"], leg.get("assumed")) for leg in flown.values()} == {("arrived", None)}
    assert flown["ZZ2"]["expected_arrival"] == f"{DAY}T13:00:00Z"


def test_a_faulty_line_is_named_and_nothing_is_sent(service, tmp_path):
    file = tmp_path / "day.jsonl"
    file.write_text(
        f'{{"at": "{DAY}T07:00Z", "report": "ZZ1 cancelled"}}\n{{"report": "ZZ2 cancelled"}}'
    )
    command = [CLI, "play", file, "--url", f"http://{service.address}"]
    environment = os.environ | {"SKYMARSHAL_TOKEN": TOKEN}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, "line 2, at" in done.stderr) == (2, True), done.stderr
    assert service.listed("/v1/cases", "cases") == []
