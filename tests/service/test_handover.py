"""Notes for the next shift, over HTTP."""

from concurrent.futures import ThreadPoolExecutor

from harness.service import serving
from harness.workspace import binaries

CLI = binaries() / "skymarshal"
NOTES = "/v1/handover/notes"
SHIFT = ["ana", "ben", "cleo", "dara"]


def token_of(name):
    return f"a-token-for-tests-of-{name}"


def test_notes_and_each_persons_first_acknowledgement_outlast_a_restart(tmp_path):
    users = (f'name = "{name}"\ntoken = "{token_of(name)}"\nroles = ["reporter"]' for name in SHIFT)
    (tmp_path / "tokens.toml").write_text("".join(f"[[user]]\n{user}\n" for user in users))
    options = ["--tokens", tmp_path / "tokens.toml", "--data", tmp_path / "data"]
    with serving(CLI, *options) as service:
        status, note = service.call("POST", NOTES, {"text": " Call Lisbon\n"}, token_of("ana"))
        assert (status, note["by"], note["text"]) == (201, "ana", "Call Lisbon")
        service.call("POST", NOTES, {"text": "Fog at noon"})

        def acknowledge(name):
            return service.call("POST", f"{NOTES}/{note['id']}/acknowledge", {}, token_of(name))[0]

        with ThreadPoolExecutor(8) as pool:
            assert set(pool.map(acknowledge, SHIFT * 2)) == {200}
    with serving(CLI, *options) as service:
        later, first = service.listed(f"{NOTES}?limit=1", "notes")
        assert (later["text"], later["acknowledgements"]) == ("Fog at noon", [])
        assert sorted(read["by"] for read in first["acknowledgements"]) == SHIFT


def test_a_blank_or_long_note_a_named_author_and_an_unknown_note_are_refused():
    with serving(CLI) as service:
        for body in [{"text": " "}, {"text": "é" * 4001}, {"text": "Fog", "by": "ana"}]:
            assert service.call("POST", NOTES, body)[0] == 400
        for name in ["none", "x" * 2000]:
            assert service.call("POST", f"{NOTES}/{name}/acknowledge")[0] == 404
        assert service.listed(NOTES, "notes") == []
