"""`skymarshal load`, beyond what every other test asks of it."""

import uuid

import boto3
import pytest

from harness import networks


@pytest.mark.usefixtures("deployed")
def test_a_missing_table_is_a_failure_unless_it_may_be_created(cli):
    name = uuid.uuid4().hex
    with pytest.raises(RuntimeError, match=f"exited with 1:\nerror: table {name}: .*NotFound"):
        networks.load(cli, name, networks.SPARE_AIRCRAFT)
    for _ in range(2):
        networks.load(cli, name, networks.SPARE_AIRCRAFT, "--create-table")
    items = boto3.client("dynamodb").scan(TableName=name)["Items"]
    names = [item["sk"]["S"] for item in items]
    assert (names.count("network"), names.count("files")) == (1, 1)
