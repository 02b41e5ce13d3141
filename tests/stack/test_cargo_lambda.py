"""The manual's `cargo lambda` session, run as it is written."""

import json
import re
import sys

from client import ANALYSTS, DESK, case_id
from harness.process import background, free_port, run, wait_until_listening
from harness.workspace import EVENTS, ROLES, ROOT

MANUAL = (ROOT / "docs/development.md").read_text()
[SESSION] = [
    block for block in re.findall(r"```bash\n(.*?)```", MANUAL, re.S) if "invoke()" in block
]
USED = re.findall(r"\binvoke (\w+) +([\w-]+)", SESSION)
# Those whose replies are printed.
STEPS = re.findall(r"^invoke (\w+) +([\w-]+)", SESSION, re.M)


def json_values(text):
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        yield value


def test_the_manual_uses_every_event_and_every_function():
    assert {event for _, event in USED} == {path.stem for path in EVENTS.iterdir()}
    assert {role for role, _ in USED} == set(ROLES)


def test_the_manuals_session_runs_a_case_a_question_and_a_ticket():
    port = free_port()
    # An edit during the test would restart the functions.
    command = [ROOT / "scripts/dev", "--port", str(port), "--profile", "test", "--ignore-changes"]
    # The grace covers stopping both of its servers.
    with background(command, log=sys.stdout.buffer, grace_seconds=60) as dev:
        wait_until_listening(dev, port)
        output = run(["env", f"PORT={port}", "bash", "-ec", SESSION], cwd=ROOT)

    replies = dict(zip(STEPS, json_values(output), strict=True))
    opened = case_id(json.loads((EVENTS / "open.json").read_text())["event"])
    for event in ("open", "admit", "close-phase-1", "close-phase-2"):
        assert replies["coordinator", event] == {"case_id": opened, "proceed": True, "wait": False}
    for event in ("expire", "conclude", "fail"):
        assert replies["coordinator", event] == {"case_id": opened, "proceed": False, "wait": False}
    assert replies["dispatcher", "dispatch"] == replies["dispatcher", "sweep"] == {"sent": 0}
    for (role, event), reply in replies.items():
        if event.startswith("phase-"):
            assert reply == {"agent": role, "status": "ok"}
    assert replies["classifier", "classify"]["tier"] in (1, 2, 3)
    assert replies["solver", "solve"]["plans"] > 0
    assert replies["arbitrator", "arbitrate"]["next"] == "approval"
    assert json.loads(replies["api", "get-case"]["body"])["status"] == "awaiting_approval"
    assert replies["api", "post-disruption"]["statusCode"] == 202
    for event in ("queue-batch", "queue-message"):
        assert replies["intake", event] == {"batchItemFailures": []}
    findings = [reply["finding"] for (role, _), reply in replies.items() if role in ANALYSTS]
    assert findings == ["clear", "planned", "ran", "worded"]
    for step, role in enumerate(DESK, 1):
        assert replies[role, f"desk-step-{step}"]["step"] == step
    assert replies["coordinator", "desk-step-4"]["next"] == "done"
