"""The encoder with its real model, which the first test fetches from the hub."""

import json
import os
import shutil
import subprocess

import pytest

from harness.process import PATIENCE_SECONDS
from harness.workspace import ROOT, binaries

CLI = binaries() / "skymarshal"
KEPT = ROOT / ".tools" / "encoder"


def run(home, *arguments, encoder=""):
    env = os.environ | {"XDG_DATA_HOME": str(home), "SKYMARSHAL_ENCODER": str(encoder)}
    timeout = 4 * PATIENCE_SECONDS
    return subprocess.run(
        [CLI, *arguments], env=env, capture_output=True, text=True, timeout=timeout
    )


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A data folder with the encoder installed."""
    home = tmp_path_factory.mktemp("home")
    source = ["--from", KEPT] if KEPT.exists() else []
    fetched = run(home, "encoder", "fetch", *source)
    if fetched.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no encoder: {fetched.stderr}")
    if not source:
        shutil.copytree(home / "skymarshal" / "encoder", KEPT)
    return home


def test_search_finds_by_meaning_what_keywords_miss(home):
    def searched(**setting):
        question = "Am I obliged to accept a voucher rather than cash?"
        return json.loads(run(home, "search", question, "--json", **setting).stdout)

    found, without = searched(), searched(encoder="none")
    assert found["passages"][0]["id"].endswith("travel-vouchers")
    assert (found["searched_by"], without["status"]) == ("keyword_and_meaning", "nothing_found")


def test_the_desk_raises_what_the_rules_only_hand_over(home):
    def priority(message, **setting):
        ticket = run(home, "desk", message, "--booking", "B00005", "--json", **setting)
        return json.loads(ticket.stdout)["priority"]

    hinted = "When do we leave? It looks like appendicitis."
    assert (priority(hinted), priority(hinted, encoder="none")) == ("urgent", "high")
    assert priority("When do we leave? We have been waiting for hours.") == "normal"


def test_a_broken_model_is_named_and_replaces_nothing(home, tmp_path):
    broken = shutil.copytree(KEPT, tmp_path / "broken")
    os.truncate(broken / "model.safetensors", 1 << 20)
    for refused in (
        run(home, "encoder", "fetch", "--from", broken),
        run(home, "search", "hotel", encoder=broken),
    ):
        assert refused.returncode == 2
        assert "model.safetensors" in refused.stderr
    assert run(home, "search", "hotel", "--tier", "2").returncode == 0
    assert [path.name for path in (home / "skymarshal").iterdir()] == ["encoder"]
