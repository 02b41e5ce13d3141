"""The queue and its dead letters."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable

import boto3
import pytest

from client import Case, Event, Stack, case_id, take_messages
from harness.process import wait_for

BURST = int(os.environ.get("SKYMARSHAL_BURST", "20"))


def size(url):
    names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
    counts = boto3.client("sqs").get_queue_attributes(QueueUrl=url, AttributeNames=names)
    return sum(int(counts["Attributes"][name]) for name in names)


@pytest.fixture
def dead_letters(stack):
    """A function that lets the queue empty, and returns the bodies that it gave up on."""
    sqs = boto3.client("sqs")
    queue, dead = stack.outputs["QueueUrl"], stack.outputs["DeadLetterQueueUrl"]

    def drain():
        while before := size(queue):
            wait_for("the queue to shorten", lambda: size(queue) < before)
        return take_messages(dead)

    usual = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["VisibilityTimeout"])
    # Five attempts would otherwise take a quarter of an hour.
    sqs.set_queue_attributes(QueueUrl=queue, Attributes={"VisibilityTimeout": str(BURST // 10)})
    yield drain
    sqs.set_queue_attributes(QueueUrl=queue, Attributes=usual["Attributes"])


def test_of_a_burst_none_is_lost_or_doubled_and_the_broken_are_dead_lettered(
    stack: Stack, event: Event, dead_letters: Callable[[], list[str]]
) -> None:
    def report(number: int, minutes: int) -> str:
        text = f"ZZ412 delayed {minutes} minutes, atc"
        return json.dumps(event | {"id": f"{event['id']}-{number}", "report": text})

    tenth = BURST // 10
    sound = [report(number, 10 + number % 50) for number in range(5 * tenth)]
    rivals = [report(-number, minutes) for number in range(1, tenth // 2 + 1) for minutes in (5, 6)]
    broken = ["{broken", "[]", '{"id": "empty"}', json.dumps(event | {"at": "noon"})] * (tenth // 2)
    burst = sound + sound[: 2 * tenth] + rivals + broken
    assert len(burst) == BURST, "SKYMARSHAL_BURST must be a multiple of 20"
    random.Random(1).shuffle(burst)
    earlier = set(stack.listed("room#all"))
    for start in range(0, BURST, 10):
        stack.enqueue(*burst[start : start + 10])

    dead = dead_letters()
    assert sorted(body for body in dead if body not in rivals) == sorted(broken)
    assert len(dead) == len(broken) + len(rivals) // 2
    accepted = [json.loads(body) for body in sound + rivals if body not in dead]
    # They are all news of one flight.
    [id] = [name.split("-", 1)[1] for name in set(stack.listed("room#all")) - earlier]
    case = Case(stack, id, len(accepted))
    wait_for("the last revision to settle", case.has_settled)
    assert case.result()["revision"] == len(accepted)
    news = [entry["details"]["event_id"] for entry in case.trail() if entry["kind"] == "news"]
    assert sorted(news) == sorted(sent["id"] for sent in accepted if case_id(sent) != id)


def test_a_burst_of_messages_is_recorded_and_holds_up_no_approval(stack, event, dead_letters):
    case, cases = stack.recover(event), stack.listed("room#all")
    reports = [f"METAR EDDF 1409{minute:02}Z 24008KT CAVOK 04/01 Q1018" for minute in range(60)]
    burst = [event | {"id": f"{event['id']} {text}", "report": text} for text in reports]
    for start in range(0, len(burst), 10):
        stack.enqueue(*map(json.dumps, burst[start : start + 10]))
    began = time.monotonic()
    assert case.act("approve", option="A").status == 200
    print(f"The approval took {time.monotonic() - began:.1f} s")
    assert dead_letters() == []
    assert {Case(stack, case_id(sent)).result()["status"] for sent in burst} == {"no_action"}
    assert stack.listed("room#all") == cases


def test_a_day_is_played_against_the_stack(stack, event, tmp_path):
    dusk = "METAR EDDF 142200Z 24008KT CAVOK 04/01 Q1018"
    day = [event, {"id": f"{event['id']} dusk", "at": "2026-12-14T22:00Z", "report": dusk}]
    (tmp_path / "day.jsonl").write_text("\n".join(map(json.dumps, day)))
    options = ["--fly", "--approve", "legal", "--json", "--url", stack.url]
    command = [stack.cli, "play", tmp_path / "day.jsonl", *options]
    environment = os.environ | {"SKYMARSHAL_TOKEN": stack.token}
    account = json.loads(subprocess.check_output(command, env=environment))
    assert (account["first_approvals"], account["open"]) == (1, {})
    flown = [leg for leg in stack.get("/v1/network")["legs"] if leg["flight"] in ("ZZ412", "ZZ413")]
    assert [(leg["state"], leg.get("assumed")) for leg in flown[:2]] == [("arrived", None)] * 2


def test_a_repeated_message_is_taken_and_changes_nothing(stack, event, dead_letters):
    case = stack.recover(event)
    result = case.result()
    stack.enqueue(json.dumps(event), json.dumps(event))
    assert dead_letters() == []
    assert case.result() == result
