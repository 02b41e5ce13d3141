"""A case from its report to each of its ends."""

from pathlib import Path

import pytest

from client import Case, Event, Notices, Redefine, Stack, case_id
from harness.networks import SPARE_AIRCRAFT
from harness.process import wait_for
from harness.service import NOW, delay, shuttles
from relay import Relay


def test_a_case_is_clarified_revised_and_approved(stack: Stack, event: Event) -> None:
    first = stack.recover(event | {"report": "The Lisbon flight is late"})
    assert (first.ended(), first.result()["status"]) == ("SUCCEEDED", "needs_clarification")

    second = first.again("clarify", answer=event["report"])
    assert (second.has_ended(), second.result()["status"]) == (False, "awaiting_approval")

    third = second.again("revise", report="ZZ412 delayed 4 hours, hydraulic leak")
    assert second.ended() == "SUCCEEDED"
    assert [disruption["minutes"] for disruption in third.result()["disruptions"]] == [240]
    assert third.act("approve", option="A", revision=2).status == 409

    assert third.act("approve", option="A").status == 422
    applied = third.act("approve", option="A", revision=3).json()
    assert (applied["status"], applied["ending"]["by"]) == ("applied", "duty-manager")
    assert third.ended() == "SUCCEEDED"
    tails = {leg["leg"]: leg["tail"] for leg in stack.get("/v1/network")["legs"]}
    assert tails["ZZ412/2026-12-14/FRA"] == "D-AZZB"
    acts = [entry["kind"] for entry in third.trail() if entry["who"] == "duty-manager"]
    assert acts == ["reported", "clarified", "revised", "approved"]
    assert third.act("replay").json()["matches"]


@pytest.mark.parametrize(
    ("verb", "status", "standing"),
    [
        ("reject", "rejected", 1),
        ("withdraw", "withdrawn", 0),
        ("outside-decision", "decided_outside", 1),
    ],
)
def test_a_decision_ends_the_execution(
    stack: Stack, event: Event, verb: str, status: str, standing: int
) -> None:
    case = stack.recover(event)
    assert not case.has_ended()
    assert case.act(verb, reason="The engineers know better.").json()["status"] == status
    assert case.ended() == "SUCCEEDED"
    assert case.path()[-3:] == ["Await approval", "Dispatch", "Done"]
    assert len(stack.get("/v1/disruptions")["disruptions"]) == standing


def test_a_movement_message_changes_the_network_and_opens_no_case(
    stack: Stack, event: Event
) -> None:
    before = stack.get("/v1/network")["version"]
    assert stack.post(event | {"report": "MVT\nZZ101/14.DAZZA.FRA\nAA0935/0940"}).status == 202
    case = Case(stack, case_id(event))
    assert case.result()["status"] == "no_action"
    assert case.id not in str(stack.listed("room#all"))
    assert "arrived at 09:40Z" in str(case.result())
    assert stack.get("/v1/network")["version"] != before


def test_a_case_that_nobody_approves_expires(
    stack: Stack, event: Event, redefine: Redefine, notices: Notices
) -> None:
    # The emulator ignores heartbeats, so the same States.Timeout has to come from the backstop.
    redefine({"Await approval": {"TimeoutSeconds": 1}})
    case = stack.recover(event)
    assert (case.ended(), case.result()["status"]) == ("SUCCEEDED", "expired")
    assert notices(case) == {"A recovery has expired"}
    assert case.act("approve", option="A").status == 409


def test_the_sweep_warns_of_a_deadline_and_expires_a_question(
    stack: Stack, event: Event, redefine: Redefine, notices: Notices
) -> None:
    redefine(seconds=0)
    unanswered = stack.recover(event | {"id": event["id"] + "?", "report": "Lisbon is late"})
    redefine(seconds=300)
    waiting = stack.recover(event)
    assert notices(waiting) == notices(unanswered) == set()
    assert [stack.sweep(), stack.sweep()] == [{"sent": 2}, {"sent": 0}]
    assert notices(waiting) == {"A recovery is near its deadline"}
    assert notices(unanswered) == {"A recovery has expired"}
    assert unanswered.result()["status"] == "expired"


def test_cases_past_the_cap_wait_their_turn_and_a_withdrawn_one_ends(
    stack: Stack, event: Event, redefine: Redefine, relay: Relay, tmp_path: Path
) -> None:
    stack.load(shuttles(tmp_path, 4))
    redefine(at_once=2)
    with relay.holding("classifier"):
        events = [delay(f"{event['id']}-{line}", line, 60) | {"at": NOW} for line in range(4)]
        assert [stack.post(each).status for each in events] == [202] * 4
        running, _, waiting, unwanted = cases = [Case(stack, case_id(each)) for each in events]
        wait_for(
            "a second refusal", lambda: all(case.path().count("Queue") > 1 for case in cases[2:])
        )
        assert ["Open case" in case.path() for case in cases] == [True, True, False, False]

        for case in (unwanted, running):
            assert case.act("withdraw").status == 200
        wait_for("the free place to be taken", lambda: "Open case" in waiting.path())
    assert (unwanted.ended(), "Open case" in unwanted.path()) == ("SUCCEEDED", False)
    assert (running.ended(), "Await approval" in running.path()) == ("SUCCEEDED", False)
    for each in events[1:3]:
        assert stack.settled(each).result()["status"] == "awaiting_approval"


def test_the_sweep_erases_what_has_been_kept_long_enough(stack: Stack, event: Event) -> None:
    # Older records would be served first, and there may be many.
    for name in stack.listed("room#kept"):
        stack.table.delete_item(Key={"pk": "room#kept", "sk": name})
    stack.load(SPARE_AIRCRAFT)
    case = stack.recover(event)
    version = case.act("approve", option="A").json()["data"]["version"]
    case.ended()
    stack.load(Path(__file__).with_name("last-reserve"))
    assert stack.listed(f"network#{version}") != []
    function = stack.functions["dispatcher"]
    update, name = stack.lambdas.update_function_configuration, function["FunctionName"]
    at_once = function["Environment"]["Variables"] | {"RETENTION_DAYS": "0"}
    update(FunctionName=name, Environment={"Variables": at_once})
    try:
        assert stack.sweep() == {"sent": 0}
    finally:
        update(FunctionName=name, Environment=function["Environment"])
    result = case.result()
    assert (result["report"], result["ending"]["by"]) == ("[erased]", "[erased]")
    assert stack.listed(f"network#{version}") == []
    assert stack.request("/v1/network").status == 200
