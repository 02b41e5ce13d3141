"""The routes as a stranger, a user and a fuzzer meet them."""

import json
import subprocess

import pytest

from harness.process import PATIENCE_SECONDS
from harness.service import TOKEN, serving
from harness.workspace import ROOT, binaries

CLI = binaries() / "skymarshal"
SCENARIO = ROOT / "tests" / "scenarios" / "spare-aircraft"
VIEWER = "a-viewers-token-for-tests"
# A viewer reads all but these, and changes nothing but their own sessions.
UNREAD = ("/v1/controls", "/v1/tickets", "/v1/replies", "/v1/desk")
ASKING = ("/v1/search", "/v1/questions", "/v1/requests", "/v1/sessions")


@pytest.fixture
def service(tmp_path):
    tokens = tmp_path / "tokens.toml"
    tokens.write_text(f'[[user]]\nname = "watcher"\ntoken = "{VIEWER}"\nroles = ["viewer"]')
    options = ["--network", SCENARIO, "--tokens", tokens, "--data", tmp_path / "data"]
    with serving(CLI, *options, "--now", "2026-12-14T10:00Z", "--time-limit", "1") as service:
        yield service


def test_every_route_refuses_no_token_a_wrong_one_and_too_low_a_role(service):
    paths = service.call("GET", "/v1/openapi.json")[1]["paths"]
    routes = [(method.upper(), path) for path, methods in paths.items() for method in methods]
    for method, path in routes:
        for token in [None, "", TOKEN[:-1], TOKEN + "x"]:
            assert service.call(method, path, {}, token)[0] == 401
        is_barred = path.startswith(UNREAD) if method == "GET" else not path.startswith(ASKING)
        assert (service.call(method, path, {}, VIEWER)[0] == 403) == is_barred, (method, path)
    assert len(routes) >= 20


def test_a_client_that_sends_too_much_gets_to_read_why(service):
    status, problem = service.call("POST", "/v1/disruptions", b" " * (8 << 20))
    assert (status, problem["detail"]) == (413, "Send a body of at most 256 KiB.")


def test_the_store_is_private_and_has_one_owner(service, tmp_path):
    data = tmp_path / "data"
    assert [path for path in [data, *data.iterdir()] if path.stat().st_mode & 0o077] == []
    second = subprocess.run([CLI, "serve", "--port", "0", "--data", data], capture_output=True)
    assert (second.returncode, b"in use" in second.stderr) == (2, True)


def test_the_command_line_takes_a_case_from_its_report_to_its_trail(service):
    def case(*arguments, status=0, token=TOKEN):
        env = {"SKYMARSHAL_URL": f"http://{service.address}", "SKYMARSHAL_TOKEN": token}
        done = subprocess.run([CLI, "case", *arguments], env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr if status in (1, 2) else done.stdout

    assert "4 legs and 2 aircraft" in case("upload", SCENARIO)
    vague = "D-AZZA is grounded for a while"
    name = json.loads(case("report", vague, "--json", status=3))["case_id"]
    assert "D-AZZB" in case("clarify", name, "until 16:00Z")
    assert "awaiting_approval" in case("list")
    assert "D-AZZB" not in case("revise", name, "--no-swap", "all")
    assert "role controller" in case("approve", name, "A", token=VIEWER, status=1)
    assert "name the revision" in case("approve", name, "A", status=2)
    assert "no such option" in case("approve", name, "Q", "--revision", "3", status=2)
    assert "applied, option A, by local" in case("approve", name, "A", "--revision", "3")
    assert "DIFFERENT" not in case("replay", name)
    assert "D-AZZA is grounded" in case("audit", name)
    case("erase", name)
    assert "D-AZZA is grounded" not in case("audit", name)


def test_schemathesis_finds_no_server_error_and_no_answer_off_the_document(service, tmp_path):
    event = json.loads((SCENARIO / "event.json").read_text())
    name = service.call("POST", "/v1/disruptions", event)[1]["case_id"]
    service.settle()
    # Or it would only ever meet cases that do not exist.
    config = f'[[operations]]\ninclude-path-regex = "/cases/"\nparameters = {{ id = "{name}" }}'
    (tmp_path / "schemathesis.toml").write_text(config)
    command = ["schemathesis", "run", f"http://{service.address}/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {TOKEN}", "--seed", "1"]
    command += ["--checks", "not_a_server_error,response_schema_conformance"]
    command += ["--phases", "coverage,fuzzing", "--max-examples", "25"]
    command += ["--suppress-health-check", "all", "--request-timeout", str(PATIENCE_SECONDS)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert service.process.poll() is None
