"""Each role's exact rights. After every test, conftest.py checks the calls made against them."""

import json
from itertools import product

import boto3
import pytest

from client import AGENTS, ANALYSTS, DESK, Stack
from harness.workspace import ROLES
from relay import Need
from rights import allows, attached_policies, grants, inline_policies, managed_policies

WORKERS = ["coordinator", "classifier", "solver", "arbitrator", *AGENTS]
SEARCHERS = {"api", "coordinator", "knowledge"}
CALLERS = {"api", "coordinator", "arbitrator", *AGENTS, *DESK, *ANALYSTS} - {
    "knowledge",
    "executor",
}
OPENERS = ["api", "intake", "dispatcher"]
MACHINES = {
    "StateMachineArn": [*WORKERS, "dispatcher"],
    "DeskMachineArn": ["coordinator", *DESK, "dispatcher"],
    "QuestionMachineArn": ["coordinator", *ANALYSTS],
}

DOCKETS = "case#* room#case-* room#open room#all room#kept"
ENDINGS = f"{DOCKETS} room#closed room#outbox"
TICKETS = "ticket#* desk#all desk#running desk#queue"
# Who has which actions on which patterns of partition keys.
TABLE = [
    # Cases and networks
    ([*WORKERS, "api", "dispatcher"], "GetItem BatchGetItem PutItem BatchWriteItem", "case#*"),
    ({*WORKERS, "api", "dispatcher"} - {"classifier"}, "Query", "case#*"),
    (["intake", "executor"], "GetItem BatchGetItem", "case#*"),
    (set(ROLES) - {"triage", "response", "formatter"}, "GetItem BatchGetItem", "network*"),
    (
        set(ROLES) - {"triage", "response", "formatter"},
        "Query",
        "network#log#* network#checkpoints",
    ),
    ([*OPENERS, "coordinator", "executor"], "GetItem", "room#case-*"),
    (["intake"], "PutItem", DOCKETS),
    (["api", "coordinator", "dispatcher"], "PutItem", ENDINGS),
    (["api", "coordinator", "dispatcher"], "Query DeleteItem", "room#open room#standing"),
    (["api", "dispatcher"], "PutItem", "network#*"),
    (["api", "dispatcher"], "BatchWriteItem", "network#*#parts*"),
    (["intake", "coordinator"], "PutItem", "network#log#*"),
    (["intake", "coordinator"], "BatchWriteItem", "network#log#*#parts*"),
    (["intake"], "BatchWriteItem", "case#*#parts*"),
    (["intake"], "Query DeleteItem", "room#standing"),
    ([*OPENERS, "coordinator"], "PutItem", "room#standing"),
    ([*OPENERS, "coordinator"], "BatchWriteItem", "room#standing#parts*"),
    (["intake", "coordinator"], "BatchGetItem", "room#standing#parts*"),
    (["api", "dispatcher"], "GetItem", "room#outbox"),
    (["api", "dispatcher"], "BatchGetItem", "room#*#parts*"),
    (["api", "dispatcher"], "Query", "room#case-* room#outbox"),
    (["api", "dispatcher"], "PutItem", "room#network"),
    (["api", "dispatcher"], "DeleteItem", "case#*#parts* room#outbox*"),
    (["api"], "Query", "room#network"),
    (["api"], "BatchWriteItem", "room#outbox#parts* room#network#parts*"),
    (["dispatcher"], "BatchWriteItem", "room#outbox#parts*"),
    (["dispatcher"], "GetItem", "room#network"),
    (["dispatcher"], "Query", "room#kept"),
    (["dispatcher"], "DeleteItem", "network#* room#kept room#network#parts*"),
    (["api"], "GetItem Query PutItem", "room#handover"),
    (["dispatcher"], "DeleteItem", "room#handover"),
    # The controls
    (CALLERS | SEARCHERS, "GetItem UpdateItem", "budget#*"),
    (["classifier"], "BatchGetItem", "effort#controls effort#tallies"),
    (["api", "coordinator", "dispatcher"], "BatchGetItem", "effort#controls effort#tallies"),
    (["api", "coordinator", "dispatcher"], "PutItem", "effort#samples#* effort#trial#*"),
    (["api", "coordinator", "dispatcher"], "UpdateItem", "effort#tallies"),
    (["api", "coordinator"], "GetItem", "effort#controls"),
    (["api"], "PutItem", "effort#controls"),
    (["api"], "GetItem", "effort#samples#*"),
    (["api"], "Query", "effort#samples#* effort#trial#* cache#*"),
    # Search
    (SEARCHERS, "GetItem PutItem", "cache#*"),
    (SEARCHERS, "BatchGetItem BatchWriteItem", "knowledge#*"),
    (["api", "coordinator"], "BatchGetItem", "room#closed"),
    (["api", "coordinator"], "Query", "room#all"),
    # The desk
    *(([agent], "GetItem PutItem", f"desk-{agent}#*") for agent in DESK),
    (["knowledge", "validation"], "Query", "room#standing"),
    (["knowledge", "validation"], "BatchGetItem", "room#standing#parts*"),
    ([*OPENERS, "coordinator"], "GetItem", "ticket#*"),
    ([*OPENERS, "coordinator"], "PutItem", TICKETS),
    ([*OPENERS, "coordinator"], "DeleteItem", "desk#running desk#queue"),
    (["coordinator"], "GetItem PutItem", "desk-*#*"),
    (["coordinator"], "Query", "ticket#*"),
    (["coordinator"], "PutItem", "desk#outbox"),
    (["api", "dispatcher"], "Query DeleteItem", "ticket#* desk-*#* desk#outbox"),
    (OPENERS, "GetItem", "desk#latest"),
    ([*OPENERS, "knowledge", "validation"], "GetItem", "desk#paid"),
    (["api", "intake"], "PutItem", "desk#actions desk#paid network#log#*"),
    (["api"], "PutItem", "desk#staff"),
    (["coordinator"], "PutItem", "desk#latest"),
    (["coordinator", "dispatcher"], "PutItem DeleteItem", "desk#told"),
    (["api", "dispatcher"], "GetItem DeleteItem", "desk#told"),
    (["api", "dispatcher"], "Query DeleteItem", "desk#staff desk#actions"),
    (["api", "dispatcher"], "DeleteItem", "desk#latest"),
    (["dispatcher"], "Query", "desk#queue desk#told"),
    (["api", "dispatcher"], "PutItem", "desk#recoveries"),
    (["api", "dispatcher"], "BatchWriteItem", "desk#recoveries#parts*"),
    (["api"], "Query", "desk#all desk#queue"),
    (["dispatcher"], "GetItem", "desk#outbox desk#recoveries"),
    (["dispatcher"], "BatchGetItem", "desk#recoveries#parts*"),
    (OPENERS, "Query", "desk#running"),
    (["dispatcher"], "Query DeleteItem", "desk#recoveries*"),
    # Questions
    (["coordinator", *ANALYSTS], "BatchGetItem", "question#* analysis#*#parts*"),
    (["coordinator", *ANALYSTS], "GetItem Query PutItem", "analysis#*"),
    (["coordinator", *ANALYSTS], "BatchWriteItem", "analysis#*#parts*"),
    (["executor"], "Query", "room#all desk#all"),
    (["coordinator"], "GetItem Query", "question#*"),
    (["coordinator"], "BatchWriteItem", "question#*#parts*"),
    (["coordinator"], "PutItem", "question#* session#*"),
    (["api"], "PutItem BatchGetItem", "question#*"),
    (["api"], "GetItem Query DeleteItem", "question#* analysis#* session#*"),
]


def beyond_the_table(stack: Stack) -> list[tuple[list[str], str, str]]:
    """Who has which actions on which resource."""

    def queue(output: str) -> str:
        return boto3.resource("sqs").Queue(stack.outputs[output]).attributes["QueueArn"]

    key = boto3.client("kms").describe_key(KeyId=stack.deployment.resources["NoticeKey"])
    uploads = f"arn:aws:s3:::{stack.outputs['UploadBucketName']}/uploads/*"
    return [
        (OPENERS, "states:StartExecution", stack.outputs["StateMachineArn"]),
        (OPENERS, "states:StartExecution", stack.outputs["DeskMachineArn"]),
        (["intake"], "sqs:ReceiveMessage sqs:DeleteMessage", queue("QueueUrl")),
        (["intake"], "sqs:GetQueueAttributes", queue("QueueUrl")),
        (["api"], "states:StartExecution", stack.outputs["QuestionMachineArn"]),
        (OPENERS, "states:SendTaskSuccess", "*"),
        (["api"], "s3:PutObject s3:GetObject", uploads),
        (["dispatcher"], "sqs:SendMessage", queue("OutboundQueueUrl")),
        (["dispatcher"], "sqs:SendMessage", queue("ReplyQueueUrl")),
        (["dispatcher"], "sns:Publish", stack.outputs["NoticeTopicArn"]),
        (["dispatcher"], "kms:Decrypt kms:GenerateDataKey*", key["KeyMetadata"]["Arn"]),
    ]


def test_no_two_functions_share_a_role(deployed: Stack) -> None:
    assert len({function["Role"] for function in deployed.functions.values()}) == len(ROLES)


@pytest.mark.parametrize("role", ROLES)
def test_a_function_may_do_only_what_it_needs(deployed: Stack, role: str) -> None:
    table = boto3.resource("dynamodb").Table(deployed.outputs["TableName"]).table_arn
    needs = {
        (f"dynamodb:{action}", table, key)
        for roles, actions, keys in TABLE
        if role in roles
        for action, key in product(actions.split(), keys.split())
    }
    for roles, actions, resource in beyond_the_table(deployed):
        needs |= {(action, resource, "*") for action in actions.split() if role in roles}
    assert grants(deployed.functions[role]["Role"]) == needs


@pytest.mark.parametrize(
    ("action", "key", "roles"),
    [
        ("PutItem", "network#log#0", {"coordinator", *OPENERS}),
        ("PutItem", "network#checkpoints", {"api", "dispatcher"}),
        ("PutItem", "room#outbox", {"api", "coordinator", "dispatcher"}),
        ("GetItem", "room#case-1", {"api", "intake", "coordinator", "dispatcher", "executor"}),
        ("DeleteItem", "room#case-1", set()),
        ("DeleteItem", "case#case-1", set()),
        ("PutItem", "effort#controls", {"api"}),
        ("UpdateItem", "effort#controls", set()),
        ("PutItem", "budget#2026-12", set()),
        ("DeleteItem", "budget#2026-12", set()),
        ("PutItem", "desk#outbox", {"coordinator"}),
        ("BatchWriteItem", "desk#outbox", set()),
        ("PutItem", "desk-validation#ticket-1", {"coordinator", "validation"}),
        ("GetItem", "ticket#ticket-1", {"coordinator", *OPENERS}),
        ("PutItem", "session#1", {"coordinator"}),
        ("PutItem", "question#1", {"api", "coordinator"}),
    ],
)
def test_who_may_touch_what_matters_most(
    deployed: Stack, action: str, key: str, roles: set[str]
) -> None:
    need = Need(f"dynamodb:{action}", deployed.outputs["TableName"], frozenset([key]))
    assert {role for role in ROLES if allows(deployed.functions[role]["Role"], need)} == roles


def test_the_response_agent_can_neither_send_nor_pay(deployed_with_models: Stack) -> None:
    granted = grants(deployed_with_models.functions["response"]["Role"])
    assert {(action, key) for action, _, key in granted} == {
        ("bedrock:InvokeModel", "*"),
        ("dynamodb:GetItem", "budget#*"),
        ("dynamodb:UpdateItem", "budget#*"),
        ("dynamodb:GetItem", "desk-response#*"),
        ("dynamodb:PutItem", "desk-response#*"),
    }


@pytest.mark.parametrize("role", ROLES)
def test_a_role_is_within_the_quotas_of_iam(deployed_with_models: Stack, role: str) -> None:
    def size(policy: object) -> int:
        # A real table's ARN can be longer than the emulator's, by the stack's name and its Region.
        text = json.dumps(policy, separators=(",", ":"))
        return len(text) + 60 * text.count('"arn:aws:')

    arn = deployed_with_models.functions[role]["Role"]
    managed = [size(policy) for policy in managed_policies(arn)]
    assert len(attached_policies(arn)) <= 10
    assert all(characters <= 6144 for characters in managed)
    assert sum(map(size, inline_policies(arn))) <= 10240


@pytest.mark.parametrize("machine", MACHINES)
def test_a_state_machine_may_only_invoke_its_steps(deployed: Stack, machine: str) -> None:
    arn = deployed.outputs[machine]
    role = deployed.states.describe_state_machine(stateMachineArn=arn)["roleArn"]
    steps = [deployed.functions[name]["FunctionArn"] for name in MACHINES[machine]]
    granted = {grant for grant in grants(role) if not grant[0].startswith("xray:")}
    assert granted == {("lambda:InvokeFunction", step, "*") for step in steps}
