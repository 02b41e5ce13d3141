"""The passenger desk on the deployed stack: its state machine, its queues and its roles."""

import hashlib
import json
import shutil
import time
import uuid
from fnmatch import fnmatchcase

import pytest

from client import Response, Stack, take_messages
from harness.networks import SPARE_AIRCRAFT
from harness.process import wait_for
from rights import grants
from stand_in import HANG, fail

QUESTION = "When do we leave, and am I owed compensation? Regards, Erika Mustermann"
AGENTS = ["Triage", "Knowledge", "Response", "Validation"]


class Desk:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.token = stack.sign_in(uuid.uuid4().hex, "desk")
        self.replies()

    def request(self, path: str, body: object = None) -> Response:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        return self.stack.request(path, None if body is None else json.dumps(body), headers)

    def write(self, text: str):
        message = {"id": uuid.uuid4().hex, "booking_id": "BZZ412", "message": text}
        accepted = self.stack.request("/v1/tickets", json.dumps(message))
        assert accepted.status == 202, accepted.text
        return self.settled(accepted.json()["ticket_id"])

    def execution(self, ticket_id: str, turn: int) -> dict[str, str]:
        machine = self.stack.outputs["DeskMachineArn"].replace(":stateMachine:", ":execution:")
        return {"executionArn": f"{machine}:{ticket_id}-{turn}"}

    def settled(self, ticket_id: str, turn: int = 1):
        states = self.stack.states

        def has_ended() -> bool:
            try:
                execution = states.describe_execution(**self.execution(ticket_id, turn))
            except states.exceptions.ExecutionDoesNotExist:
                return False
            return bool(execution["status"] != "RUNNING")

        wait_for(f"turn {turn} of {ticket_id} to end", has_ended)
        return self.request(f"/v1/tickets/{ticket_id}").json()

    def history(self, ticket):
        pages = self.stack.states.get_paginator("get_execution_history")
        found = pages.paginate(**self.execution(ticket["ticket_id"], 1))
        return found.build_full_result()["events"]

    def replies(self):
        return [json.loads(body) for body in take_messages(self.stack.outputs["ReplyQueueUrl"])]


@pytest.fixture
def desk(stack: Stack) -> Desk:
    return Desk(stack)


def test_a_message_from_the_queue_is_answered_once_and_logged_without_names(stack, desk, event):
    stack.recover(event)
    since, id = int(time.time() * 1000), uuid.uuid4().hex
    body = json.dumps({"id": id, "booking_id": "BZZ412", "message": QUESTION, "at": event["at"]})
    stack.enqueue(body, body)
    digest = hashlib.sha256(f"BZZ412\nmessage {id}".encode()).hexdigest()[:24]
    ticket = desk.settled(f"ticket-{digest}")
    assert (ticket["status"], ticket["turns"]) == ("resolved", 1)
    assert "EUR 400 per passenger" in ticket["reply"]
    history = desk.history(ticket)
    entered = [it["stateEnteredEventDetails"] for it in history if "stateEnteredEventDetails" in it]
    assert [it["name"] for it in entered if it["name"] in [*AGENTS, "Send"]] == [*AGENTS, "Send"]
    stack.sweep()
    assert [reply["text"] for reply in desk.replies()] == [ticket["reply"]]
    assert "Mustermann" not in "".join([str(history), *stack.logged(since)])


def test_a_person_in_the_desks_role_decides_a_restricted_request(stack, desk):
    ticket = desk.write("Is my flight on time? And please delete my data.")
    path = f"/v1/tickets/{ticket['ticket_id']}"
    waiting = desk.request("/v1/tickets").json()["tickets"]
    assert ticket["ticket_id"] in [it["ticket_id"] for it in waiting]
    assert stack.request(f"{path}/approve", "{}").status == 403
    assert desk.request(f"{path}/approve", {"reply": "We will erase it."}).status == 200
    assert desk.settled(ticket["ticket_id"], turn=2)["status"] == "resolved"
    assert [reply["text"] for reply in desk.replies()] == [ticket["reply"], "We will erase it."]
    erased = desk.request(f"{path}/erase", {})
    assert erased.status == 200
    assert "my flight" not in erased.text


def test_a_reply_with_a_character_that_sqs_refuses_arrives_whole(stack, desk):
    ticket = desk.write("Is my flight on time? And please delete my data.")
    desk.replies()
    reply = "We will erase it.\ufffe"
    assert (
        desk.request(f"/v1/tickets/{ticket['ticket_id']}/approve", {"reply": reply}).status == 200
    )
    desk.settled(ticket["ticket_id"], turn=2)
    [body] = take_messages(stack.outputs["ReplyQueueUrl"])
    assert (body.isascii(), json.loads(body)["text"]) == (True, reply)


@pytest.mark.parametrize(
    ("reply", "timeout", "state"), [(fail("Internal"), None, "failed"), (HANG, 1, "timeout")]
)
def test_a_lost_agent_gets_two_attempts_and_a_fallback(desk, replace, reply, timeout, state):
    calls = replace("response", reply, timeout=timeout)
    ticket = desk.write(QUESTION)
    assert (ticket["reasons"], len(calls())) == (["agent_failed"], 3)
    trail = desk.request(f"/v1/tickets/{ticket['ticket_id']}/audit").json()["events"]
    assert state in [event["details"]["state"] for event in trail if event["kind"] == "ticket"]
    assert ["colleague" in reply["text"] for reply in desk.replies()] == [True]


def test_an_approved_recovery_tells_the_affected_bookings(stack, desk, event):
    case = stack.recover(event | {"report": "ZZ412 delayed 3 hours, ATC"})
    assert case.act("approve", option="A").status == 200
    stack.sweep()
    notices = desk.request(f"/v1/tickets?case={case.id}").json()["tickets"]
    told = {it["booking_id"]: desk.settled(it["ticket_id"])["reply"] for it in notices}
    assert "ZZ412" in told["BZZ412"]
    assert "extraordinary circumstance" in told["BZZ412"]
    assert {reply["booking_id"]: reply["text"] for reply in desk.replies()} == told


def test_a_passenger_hears_news_picks_a_flight_and_is_paid(stack, desk, event, tmp_path):
    network = shutil.copytree(SPARE_AIRCRAFT, tmp_path / "network")
    with (network / "flights.csv").open("a") as flights:
        flights.write("ZZ414,FRA,LIS,2026-12-14T14:00:00Z,2026-12-14T17:00:00Z,D-AZZB,0\n")
    stack.load(network)
    stack.recover(event)
    name = desk.write(QUESTION)["ticket_id"]
    stack.post(event | {"id": uuid.uuid4().hex, "report": "ZZ412 now delayed 6 hours"})

    def is_followed_up() -> bool:
        stack.sweep()
        return bool(desk.request(f"/v1/tickets/{name}").json()["turns"] == 2)

    wait_for("the update", is_followed_up)
    assert "Option 1 is ZZ414" in desk.settled(name, turn=2)["reply"]

    stack.enqueue(json.dumps({"id": "pick", "booking_id": "BZZ412", "message": "ZZ414"}))
    assert "Your new flight is ZZ414" in desk.settled(name, turn=3)["reply"]
    claim = {"id": "claim", "booking_id": "BZZ412", "message": "claim"}
    assert stack.request("/v1/tickets", json.dumps(claim)).json()["ticket_id"] == name
    desk.settled(name, turn=4)
    assert desk.request("/v1/desk/availability", {"available": True}).status == 200
    assert desk.request(f"/v1/tickets/{name}").json()["assigned_to"]
    assert desk.request("/v1/desk/availability", {"available": False}).status == 200
    assert desk.request(f"/v1/tickets/{name}/approve", {}).status == 200
    desk.settled(name, turn=5)
    sent = map(json.loads, take_messages(stack.outputs["OutboundQueueUrl"]))
    remedies = {it["remedy"] for it in sent if it.get("ticket_id") == name}
    assert remedies == {"rebooking", "compensation"}


def test_the_response_agents_role_can_neither_send_nor_pass_its_own_draft(stack):
    allowed = grants(stack.functions["response"]["Role"])
    assert {action.split(":")[0] for action, _, _ in allowed} <= {"dynamodb", "bedrock"}
    patterns = [key for action, _, key in allowed if action.startswith("dynamodb:")]

    def reaches(partition: str) -> bool:
        return any(fnmatchcase(partition, pattern) for pattern in patterns)

    assert reaches("desk-response#ticket-1")
    others = ["desk#outbox", "ticket#ticket-1", "desk-validation#ticket-1", "network#1"]
    assert not any(map(reaches, [*others, "desk-coordinator#ticket-1", "room#outbox"]))
