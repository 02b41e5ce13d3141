"""`kill -9` while events come in and plans are approved. SKYMARSHAL_KILLS says how often."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from harness.service import NOW, delay, serving, shuttles
from harness.workspace import binaries

KILLS = int(os.environ.get("SKYMARSHAL_KILLS", "5"))
AIRCRAFT = 12
CUT_OFF = (OSError, HTTPException, ValueError)


def report(service, sent, accepted):
    with suppress(*CUT_OFF):
        while True:
            if service.running() > 1:
                time.sleep(0.01)
                continue
            number = len(sent)
            sent.append(delay(str(number), number % AIRCRAFT, 5 + number // AIRCRAFT))
            status, body = service.call("POST", "/v1/disruptions", sent[-1])
            assert status == 202
            accepted.add(body["case_id"])


def approve(service, approved):
    with suppress(*CUT_OFF):
        while True:
            for case in service.listed("/v1/cases?state=open", "cases"):
                path = f"/v1/cases/{case['case_id']}"
                if case["status"] == "awaiting_approval":
                    approval = {"option": "A", "revision": case["revision"]}
                    if service.call("POST", f"{path}/approve", approval)[0] == 200:
                        approved.add(case["case_id"])
                    else:
                        service.call("POST", f"{path}/reject")


def flown(legs):
    fields = ["tail", "departure", "arrival", "cancelled"]
    return {leg["leg"]: [leg[field] for field in fields] for leg in legs}


def check(service, schedule, accepted, approved):
    """The network is the schedule with exactly the applied cases' plans written in."""
    cases = service.listed("/v1/cases", "cases")
    plans = service.listed("/v1/outbox", "plans")
    applied = sorted(case["case_id"] for case in cases if case["status"] == "applied")
    assert accepted <= {case["case_id"] for case in cases}
    assert approved <= set(applied)
    assert sorted(plan["case_id"] for plan in plans) == applied
    expected = dict(schedule)
    for plan in plans:
        expected |= flown(plan["plan"]["legs"])
    assert flown(service.call("GET", "/v1/network")[1]["legs"]) == expected


def test_nothing_accepted_is_lost_and_no_plan_is_half_applied(tmp_path):
    network = shuttles(tmp_path / "network", AIRCRAFT)
    options = ["--network", network, "--data", tmp_path / "data", "--now", NOW]
    options += ["--time-limit", "0.05"]
    chance, sent, accepted, approved, schedule = random.Random(1), [], set(), set(), None
    for _ in range(KILLS):
        with serving(binaries() / "skymarshal", *options) as service, ThreadPoolExecutor() as pool:
            schedule = schedule or flown(service.call("GET", "/v1/network")[1]["legs"])
            check(service, schedule, accepted, approved)
            before = len(approved)
            work = [pool.submit(report, service, sent, accepted)]
            work.append(pool.submit(approve, service, approved))
            try:
                # However slow the machine, the kill falls among both kinds of work.
                patience = time.monotonic() + 120
                while len(approved) == before and time.monotonic() < patience:
                    time.sleep(0.01)
                time.sleep(chance.uniform(0, 0.7))
            finally:
                service.process.kill()
            for done in work:
                done.result()

    with serving(binaries() / "skymarshal", *options) as service:
        # A sender that got no answer sends again.
        ids = {service.call("POST", "/v1/disruptions", event)[1]["case_id"] for event in sent}
        service.settle()
        check(service, schedule, accepted, approved)
        cases = service.listed("/v1/cases", "cases")
        assert sorted(case["case_id"] for case in cases) == sorted(ids)
        assert "escalated" not in {case["status"] for case in cases}
    assert len(approved) >= KILLS
    print(f"{KILLS} kills, {len(sent)} events, {len(approved)} approvals")
