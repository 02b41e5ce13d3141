"""Approval among rivals and faults, and the plan's way out."""

import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Barrier
from typing import Any

import pytest

from client import Case, Event, Stack, take_messages
from harness.process import PATIENCE_SECONDS, wait_for
from relay import Call, Relay, refusal

PERIOD = {"from": "2026-12-14T10:00:00Z", "until": "2026-12-14T16:00:00Z"}
NEEDS = {
    "SPARE": [{"kind": "aircraft_out", "tail": it, "cause": "technical"} for it in ("T0", "T1")],
    "STANDBY": [{"kind": "crew_out", "crew_id": it, "cause": "crew"} for it in ("C0", "C1")],
}


def is_commit(call: Call) -> bool:
    return call.operation == "TransactWriteItems" and call.touches("room#outbox")


def plans_sent(stack: Stack, *cases: Case) -> list[dict[str, Any]]:
    """Each once, as a consumer would keep them."""
    plans = map(json.loads, take_messages(stack.outputs["OutboundQueueUrl"]))
    ids = [case.id for case in cases]
    return list({plan["id"]: plan for plan in plans if plan["case_id"] in ids}.values())


@pytest.mark.parametrize("reserve", NEEDS)
def test_of_two_cases_that_want_the_last_reserve_exactly_one_wins(
    stack: Stack, event: Event, relay: Relay, reserve: str
) -> None:
    stack.load(Path(__file__).with_name("last-reserve"))
    cases = [
        stack.recover({"id": f"{event['id']}-{n}", "at": event["at"], "disruptions": [it | PERIOD]})
        for n, it in enumerate(NEEDS[reserve])
    ]
    assert all(reserve in json.dumps(case.result()["options"][0]["legs"]) for case in cases)
    commits, both_checked = count(), Barrier(2, timeout=PATIENCE_SECONDS)

    def together(call: Call) -> None:
        if is_commit(call) and next(commits) < 2:
            both_checked.wait()

    relay.meddle = together
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda case: (case.act("approve", option="A"), case), cases)
        (won, winner), (lost, loser) = sorted(answers, key=lambda answer: answer[0].status)

    assert (won.status, lost.status, next(commits)) == (200, 409, 2)
    assert reserve in lost.json()["detail"]
    assert lost.json()["fresh_solve"] == f"/v1/cases/{loser.id}/revise"
    assert (winner.ended(), loser.has_ended()) == ("SUCCEEDED", False)
    [sent] = plans_sent(stack, *cases)
    assert (sent["case_id"], sent["plan"]["legs"]) == (winner.id, won.json()["options"][0]["legs"])


def test_an_approval_outlasts_conflicts_and_throttling(
    stack: Stack, event: Event, relay: Relay
) -> None:
    case = stack.recover(event)
    reasons = [{"Code": "None"}, {"Code": "TransactionConflict"}]
    faults = [refusal("TransactionCanceledException", CancellationReasons=reasons)] * 2
    faults += [refusal("ThrottlingException")] * 2
    relay.meddle = lambda call: faults.pop() if faults and is_commit(call) else None
    assert (case.act("approve", option="A").status, faults) == (200, [])
    case.ended()
    assert len(plans_sent(stack, case)) == 1
    assert [entry["kind"] for entry in case.trail()].count("approved") == 1


def test_a_plan_whose_first_send_fails_goes_with_the_next_sweep(
    stack: Stack, event: Event, relay: Relay
) -> None:
    case = stack.recover(event)
    relay.meddle = lambda call: refusal("AccessDenied") if call.operation == "SendMessage" else None
    assert case.act("approve", option="A").status == 200
    assert (case.ended(), case.result()["status"]) == ("SUCCEEDED", "applied")
    assert plans_sent(stack, case) == []
    [waiting] = stack.get("/v1/outbox")["plans"]

    relay.meddle = lambda _: None
    assert stack.sweep() == {"sent": 1}
    assert plans_sent(stack, case) == [waiting]
    assert stack.get("/v1/outbox")["plans"] == []


def test_logs_are_json_by_case_and_no_log_or_answer_holds_the_task_token(
    stack: Stack, event: Event, relay: Relay
) -> None:
    case = stack.recover(event)
    item = stack.table.get_item(Key={"pk": f"case#{case.id}", "sk": "task_token"})["Item"]
    token = json.loads(zlib.decompress(item["body"].value, -zlib.MAX_WBITS))
    paths = ["/v1/cases", f"/v1/cases/{case.id}", f"/v1/cases/{case.id}/audit"]
    answers = [stack.get(path) for path in paths]
    # A refusal that quotes the token is the likeliest way for it to reach a log.
    quoting = refusal("InvalidToken", message=f"Invalid Token: '{token}'")
    relay.meddle = lambda call: quoting if call.operation == "SendTaskSuccess" else None
    answers.append(case.act("approve", option="A").json())
    stack.states.send_task_success(taskToken=token, output="{}")
    case.ended()
    answers += [case.trail(), plans_sent(stack, case)]

    since = int(case.execution()["startDate"].timestamp() * 1000)
    wait_for("the log", lambda: any('"sent"' in line for line in stack.logged(since)))
    lines = stack.logged(since)
    assert token not in json.dumps([answers, lines])
    entries = [entry for entry in map(json.loads, lines) if "_aws" not in entry]
    own = [entry for entry in entries if entry["span"]["correlation_id"] == case.id]
    expected = {"accepted", "concluded", "the run was not released", "sent"}
    assert expected <= {entry.get("message") for entry in own}
    assert all(entry["span"]["correlation_id"] for entry in entries)
    assert not any("duty-manager" in line or "hydraulic" in line for line in lines)
