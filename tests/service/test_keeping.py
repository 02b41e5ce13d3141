"""Where `serve` keeps an airline, what changed files do, and which stores it refuses."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from harness.service import NOW, delay, serving, shuttles
from harness.workspace import binaries

CLI = binaries() / "skymarshal"


@pytest.fixture
def network(tmp_path):
    return shuttles(tmp_path / "network", 2)


@pytest.fixture
def home(tmp_path):
    return {"XDG_DATA_HOME": str(tmp_path / "share"), "HOME": str(tmp_path / "home")}


@pytest.fixture
def serve(network, home):
    return lambda *more: serving(CLI, "--network", network, "--now", NOW, *more, env=home)


def refusal(home, *options):
    command = [CLI, "serve", "--port", "0", *options]
    done = subprocess.run(
        command, env=os.environ | home, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def decide(service):
    case = service.call("POST", "/v1/disruptions", delay("late", 0, 45))[1]["case_id"]
    service.settle()
    assert service.call("POST", f"/v1/cases/{case}/approve", {"option": "A"})[0] == 200
    return state(service)


def state(service):
    cases = [case["status"] for case in service.listed("/v1/cases", "cases")]
    return cases, service.call("GET", "/v1/network")[1]["legs"]


def test_a_decision_outlasts_the_process_and_each_airline_has_its_own_store(
    serve, network, tmp_path, capfd
):
    with serve() as service:
        decided = decide(service)
        service.process.kill()
    assert f"kept in {tmp_path}/share/skymarshal/airlines/ZZ\n" in capfd.readouterr().err
    settings = network / "airline.toml"
    own = settings.read_text()
    settings.write_text(own.replace("ZZ", "YY"))
    with serve() as service:
        assert state(service)[0] == []
    settings.write_text(own)
    (network / "README.md").write_text("A stray file is no change.")
    with serve() as service:
        assert state(service) == decided


def test_the_data_folder_lies_in_the_home_folder_unless_it_is_named(serve, home, tmp_path):
    home["XDG_DATA_HOME"] = ""
    with serve():
        assert (tmp_path / "home/.local/share/skymarshal/airlines/ZZ/store.db").exists()


def test_only_the_sample_and_the_flag_run_in_memory(serve, home, tmp_path, capfd):
    with serve("--in-memory"), serving(CLI, env=home):
        assert capfd.readouterr().err.count("in memory only") == 2
    assert [path.name for path in tmp_path.iterdir()] == ["network"]


def test_changed_files_go_under_the_decisions_unless_they_are_to_replace_them(serve, network):
    def first_departure(service):
        return next(leg for leg in state(service)[1] if leg["flight"] == "ZZ1")["departure"][11:16]

    with serve() as service:
        decide(service)
    shuttles(network, 4)
    with serve() as service:
        assert (len(state(service)[1]), first_departure(service)) == (8, "08:45")
    with serve("--replace-network") as service:
        assert (state(service)[0], first_departure(service)) == (["applied"], "08:00")
        assert service.listed("/v1/network/audit", "events")[0]["kind"] == "replaced"


def test_files_that_were_uploaded_are_no_change_at_the_next_start(serve, network):
    with serve() as service:
        files = {path.name: path.read_text() for path in shuttles(network, 3).iterdir()}
        assert service.call("PUT", "/v1/network", {"files": files})[0] == 200
        decided = decide(service)
    with serve() as service:
        assert state(service) == decided


def test_another_airlines_store_is_not_taken_over(network, home, tmp_path):
    with serving(CLI, "--data", tmp_path / "sample"):
        pass
    assert "sample" in refusal(home, "--network", network, "--data", tmp_path / "sample")
    with serving(CLI, "--network", network, "--data", tmp_path / "own"):
        settings = network / "airline.toml"
        settings.write_text(settings.read_text().replace("ZZ", "YY"))
    assert "the store is of ZZ" in refusal(home, "--network", network, "--data", tmp_path / "own")


def test_a_store_that_is_not_whole_is_refused_and_left_as_it_is(serve, network, home, tmp_path):
    with serve("--data", tmp_path / "good") as service:
        decided = decide(service)
    whole = (tmp_path / "good/store.db").read_bytes()
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    cuts = [whole[:end] for end in (0, 1, 100, 4096, len(whole) // 2, -4096, -1)]
    holed = whole[:8192] + bytes(len(whole) - 8192)
    others = [json.dumps(decided).encode(), (tmp_path / "other.db").read_bytes()]
    data = tmp_path / "bad"
    for content in [*cuts, holed, *others]:
        data.mkdir()
        (data / "store.db").write_bytes(content)
        for more in ([], ["--network", network]):
            assert "store.db: is " in refusal(home, "--data", data, *more), len(content)
        assert (data / "store.db").read_bytes() == content
        shutil.rmtree(data)

    # After a clean stop, the one file holds everything.
    data.mkdir()
    (tmp_path / "good/store.db").rename(data / "store.db")
    assert "is missing" in refusal(home, "--data", tmp_path / "good")
    with serve("--data", data) as service:
        assert state(service) == decided
