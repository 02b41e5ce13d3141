"""The deployed stack, as its users and operators see it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import boto3
from boto3.dynamodb.conditions import Key

from harness import networks
from harness.process import PATIENCE_SECONDS, wait_for
from harness.workspace import ROLES

SAFETY = ["crew_compliance", "maintenance", "regulatory"]
BUSINESS = ["network", "guest_experience", "cargo", "finance"]
AGENTS = SAFETY + BUSINESS
DESK = ["triage", "knowledge", "response", "validation"]
ANALYSTS = ["clarifier", "planner", "executor", "formatter"]

# What the fixtures of these names give.
Event = dict[str, Any]
Redefine = Callable[..., None]
Notices = Callable[["Case"], set[str]]


def digest(name: bytes) -> str:
    return "case-" + hashlib.sha256(name).hexdigest()[:24]


def case_id(event):
    return digest(event["id"].encode())


def take_messages(queue_url: str) -> list[str]:
    sqs, bodies = boto3.client("sqs"), []
    while batch := sqs.receive_message(QueueUrl=queue_url, MaxNumberOfMessages=10).get("Messages"):
        for message in batch:
            bodies.append(message["Body"])
            sqs.delete_message(QueueUrl=queue_url, ReceiptHandle=message["ReceiptHandle"])
    return bodies


@dataclass
class Response:
    status: int
    headers: Message
    text: str

    def json(self):
        return json.loads(self.text)


class Stack:
    def __init__(self, endpoint, deployment, cli):
        self.endpoint = endpoint
        self.deployment = deployment
        self.name = deployment.name
        self.outputs = deployment.outputs
        self.cli = cli
        self.url = f"{endpoint}/_aws/execute-api/{deployment.resources['Gateway']}/live"
        self.states = boto3.client("stepfunctions")
        self.lambdas = boto3.client("lambda")
        describe = self.lambdas.get_function_configuration
        self.functions = {role: describe(FunctionName=deployment.function(role)) for role in ROLES}
        self.table = boto3.resource("dynamodb").Table(self.outputs["TableName"])
        self.token = self.sign_in("duty-manager", "admin")
        # Tests sweep when they mean to.
        self.schedule = deployment.resources["DispatcherFunctionSweep"]
        boto3.client("events").disable_rule(Name=self.schedule)

    def sign_in(self, name: str, *groups: str) -> str:
        """The steps of docs/deploy.md."""
        cognito = boto3.client("cognito-idp")
        user = {"UserPoolId": self.outputs["UserPoolId"], "Username": name}
        password = "Only-for-tests-1"
        cognito.admin_create_user(**user, MessageAction="SUPPRESS")
        cognito.admin_set_user_password(**user, Password=password, Permanent=True)
        for group in groups:
            cognito.admin_add_user_to_group(**user, GroupName=group)
        return cognito.initiate_auth(
            ClientId=self.outputs["UserPoolClientId"],
            AuthFlow="USER_PASSWORD_AUTH",
            AuthParameters={"USERNAME": user["Username"], "PASSWORD": password},
        )["AuthenticationResult"]["IdToken"]

    def load(self, network):
        networks.load(self.cli, self.outputs["TableName"], network, "--afresh")

    def clear(self) -> None:
        """Withdraw what earlier tests reported, or every case would plan around it."""
        for partition in ("room#open", "room#standing"):
            for id in self.listed(partition):
                Case(self, id).act("withdraw")
        unsent = ["room#outbox", "desk#outbox", "desk#recoveries", "desk#running"]
        owed = ["desk#actions", "desk#told", "desk#paid", "desk#staff"]
        for partition in [*unsent, *owed, "effort#controls"]:
            for id in self.listed(partition):
                self.table.delete_item(Key={"pk": partition, "sk": id})

    def listed(self, partition: str) -> list[str]:
        items = self.table.query(KeyConditionExpression=Key("pk").eq(partition))["Items"]
        return [item["sk"] for item in items]

    def logged(self, since: int) -> list[str]:
        """What the functions have written, from a time in milliseconds."""
        pages = boto3.client("logs").get_paginator("filter_log_events")
        found = pages.paginate(logGroupName=self.outputs["LogGroupName"], startTime=since)
        lines = [entry["message"] for entry in found.build_full_result()["events"]]
        return [line for line in lines if not line.startswith(("START ", "END ", "REPORT "))]

    def set_controls(self, **controls: object) -> None:
        response = self.request("/v1/controls", json.dumps(controls), method="PUT")
        assert response.status == 200, response.text

    def invoke(self, role: str, payload: object) -> Any:
        name = self.deployment.function(role)
        reply = self.lambdas.invoke(FunctionName=name, Payload=json.dumps(payload))
        return json.load(reply["Payload"])

    def sweep(self) -> Any:
        """What the schedule does each minute."""
        [target] = boto3.client("events").list_targets_by_rule(Rule=self.schedule)["Targets"]
        assert target["Arn"] == self.functions["dispatcher"]["FunctionArn"]
        return self.invoke("dispatcher", json.loads(target["Input"]))

    def get(self, path: str) -> Any:
        response = self.request(path)
        assert response.status == 200, response.text
        return response.json()

    def request(self, path, body=None, headers=None, method=None):
        if headers is None:
            headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = body.encode() if isinstance(body, str) else body
        request = Request(self.url + path, data, headers, method=method)
        try:
            reply = urlopen(request, timeout=PATIENCE_SECONDS)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return Response(reply.status, reply.headers, reply.read().decode())

    def post(self, event):
        return self.request("/v1/disruptions", json.dumps(event))

    def enqueue(self, *bodies):
        entries = [{"Id": str(index), "MessageBody": body} for index, body in enumerate(bodies)]
        boto3.client("sqs").send_message_batch(QueueUrl=self.outputs["QueueUrl"], Entries=entries)

    def recover(self, event):
        """Report an event over HTTP, and return its case once nothing more will happen alone."""
        response = self.post(event)
        assert response.status == 202, response.text
        return self.settled(event)

    def settled(self, event):
        case = Case(self, case_id(event))
        wait_for(f"{case.id} to settle", case.has_settled)
        return case


class Case:
    """One revision of a case."""

    def __init__(self, stack, id, revision=1):
        self.stack = stack
        self.id = id
        self.run = id if revision == 1 else digest(b"\xff" + f"{id}#{revision}".encode())
        machine = stack.outputs["StateMachineArn"]
        self.arn = f"{machine.replace(':stateMachine:', ':execution:')}:{self.run}"

    def result(self):
        """Without the one field that changes by itself."""
        result = self.stack.get(f"/v1/cases/{self.id}")
        result.get("data", {}).pop("age_seconds", None)
        return result

    def act(self, verb: str, **body: object) -> Response:
        return self.stack.request(f"/v1/cases/{self.id}/{verb}", json.dumps(body))

    def again(self, verb: str, **body: object) -> "Case":
        """Clarify or revise it, and return the new revision once that has settled."""
        response = self.act(verb, **body)
        assert response.status == 202, response.text
        revision = Case(self.stack, self.id, response.json()["revision"])
        wait_for(f"{revision.run} to settle", revision.has_settled)
        return revision

    def trail(self) -> list[dict[str, Any]]:
        return self.stack.get(f"/v1/cases/{self.id}/audit")["events"]

    def ended(self) -> str:
        """Wait for the execution to end, and say how it did."""
        wait_for(f"{self.run} to end", self.has_ended)
        return self.execution()["status"]

    def execution(self):
        return self.stack.states.describe_execution(executionArn=self.arn)

    def history(self):
        pages = self.stack.states.get_paginator("get_execution_history")
        return pages.paginate(executionArn=self.arn).build_full_result()["events"]

    def path(self):
        """The names of the states entered, in order."""
        entries = (event.get("stateEnteredEventDetails") for event in self.history())
        return [entry["name"] for entry in entries if entry]

    def has_ended(self):
        return self.execution()["status"] != "RUNNING"

    def has_settled(self):
        try:
            if self.has_ended():
                return True
        except self.stack.states.exceptions.ExecutionDoesNotExist:
            return False
        return "Await approval" in self.path() and self.result()["status"] != "running"
