import json
import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack

import boto3
import pytest

import stand_in
from client import Case, Notices, Redefine, Stack, take_messages
from converse_server import Converse, converse_server, recovery_answer
from harness import networks
from harness.deployment import deploy
from harness.emulator import emulator
from harness.workspace import binaries
from relay import Relay, relaying
from rights import allows, may_invoke


@pytest.fixture(scope="session")
def cli():
    path = binaries() / "skymarshal"
    if not path.is_file():
        pytest.fail("build the binaries first: cargo build --workspace --profile test")
    return path


@pytest.fixture(scope="session")
def endpoint(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with emulator(tmp_path_factory.mktemp("emulator")) as address:
        yield address


@pytest.fixture(scope="session")
def relay(endpoint: str) -> Iterator[Relay]:
    with relaying(endpoint) as running:
        yield running


@pytest.fixture(scope="session")
def deployed(cli, endpoint, relay, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed") / "stack"
    deployment = deploy(folder, lambda role, path: relay.write_bootstrap(cli.with_name(role), path))
    return Stack(endpoint, deployment, cli)


@pytest.fixture(scope="session")
def converse() -> Iterator[Converse]:
    with converse_server() as server:
        yield server


@pytest.fixture(scope="session")
def deployed_with_models(cli, endpoint, relay, converse, tmp_path_factory):
    """A second stack, which keeps the template's default provider and calls a server of ours."""
    deployment = deploy(
        tmp_path_factory.mktemp("models") / "stack",
        lambda role, path: relay.write_bootstrap(cli.with_name(role), path),
        "models",
        ("ModelGeography=eu", f"ModelEndpoint={converse.url}"),
    )
    return Stack(endpoint, deployment, cli)


def audited(stack: Stack, relay: Relay) -> Iterator[Stack]:
    """The stack with the spare-aircraft network, no open case and the default controls.

    The test fails if a function makes a call that its role would not allow on AWS, even one whose
    failure the function would only have logged.
    """
    first, unmeddled = len(relay.calls), relay.meddle
    stack.clear()
    stack.load(networks.SPARE_AIRCRAFT)
    yield stack
    relay.meddle = unmeddled
    calls = [call for call in relay.calls[first:] if call.stack == stack.name]
    asked = {(call.role, need) for call in calls for need in call.needs}
    assert [it for it in asked if not allows(stack.functions[it[0]]["Role"], it[1])] == []


@pytest.fixture
def stack(deployed: Stack, relay: Relay) -> Iterator[Stack]:
    yield from audited(deployed, relay)


@pytest.fixture
def with_models(deployed_with_models: Stack, relay: Relay, converse: Converse) -> Iterator[Stack]:
    converse.requests, converse.answer = [], recovery_answer
    yield from audited(deployed_with_models, relay)
    for role, model in {(request.role, request.model) for request in converse.requests}:
        assert may_invoke(deployed_with_models.functions[role]["Role"], model), (role, model)


@pytest.fixture
def redefine(stack: Stack) -> Iterator[Redefine]:
    """Change fields of the machine's states, or its variables, for the rest of the test."""
    machine = {"stateMachineArn": stack.outputs["StateMachineArn"]}
    original = stack.states.describe_state_machine(**machine)["definition"]

    def change(states: dict[str, dict[str, object]] | None = None, **variables: int) -> None:
        definition = json.loads(original)
        assigned = definition["States"]["Start"]["Assign"]
        assert variables.keys() <= assigned.keys()
        assigned.update(variables)
        for name, fields in (states or {}).items():
            definition["States"][name].update(fields)
        stack.states.update_state_machine(**machine, definition=json.dumps(definition))

    yield change
    stack.states.update_state_machine(**machine, definition=original)


@pytest.fixture
def notices(stack: Stack) -> Iterator[Notices]:
    """A function that gives the subjects that the topic has carried about a case."""
    queue, heard = boto3.resource("sqs").create_queue(QueueName=uuid.uuid4().hex), []
    topic = boto3.resource("sns").Topic(stack.outputs["NoticeTopicArn"])
    subscription = topic.subscribe(Protocol="sqs", Endpoint=queue.attributes["QueueArn"])

    def about(case: Case) -> set[str]:
        heard.extend(map(json.loads, take_messages(queue.url)))
        return {notice["Subject"] for notice in heard if case.id in notice["Message"]}

    yield about
    subscription.delete()


@pytest.fixture
def event():
    """A report on the spare-aircraft network that no other test has sent."""
    report = "ZZ412 delayed 3 hours, hydraulic leak"
    return {"id": uuid.uuid4().hex, "at": "2026-12-14T10:00:00Z", "report": report}


@pytest.fixture
def replace(stack, tmp_path):
    """Replace a function with a stand-in for the rest of the test."""
    with ExitStack() as restore:
        yield lambda role, *replies, **options: restore.enter_context(
            stand_in.installed(stack.deployment, role, tmp_path, replies, **options)
        )


@pytest.fixture
def southwest(cli, tmp_path):
    try:
        return networks.southwest(cli, tmp_path / "southwest")
    except networks.MissingDataError as error:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"NO SOUTHWEST DATA: {error}")
