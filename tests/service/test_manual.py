"""The manual's examples run and print what it shows, and its links lead somewhere.

A page's `sh` blocks run in order in one empty folder, a line at a time. A `text` block straight
after one shows its output, with `...` for lines left out. What cannot run here is fenced `bash`.
"""

import re
import shutil
import subprocess
from urllib.parse import unquote, urlsplit

import pytest

from harness.process import PATIENCE_SECONDS
from harness.workspace import ROOT, binaries

CLI = binaries() / "skymarshal"
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.M | re.S)
FENCED = re.compile(r"^```.*?^```$", re.M | re.S)
MEASURED_SECONDS = re.compile(r"\b\d+\.\d+ s\b")
# With time to spare a search ends by its count of moves, so a busy machine finds the same plans.
PRELUDE = f"""
set -eo pipefail
skymarshal() {{
  if [[ $1 == recover ]]; then set -- "$@" --time-limit {PATIENCE_SECONDS}; fi
  "$CLI" "$@"
}}
"""


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands(page, block):
    lines = block.replace("\\\n", "").splitlines()
    if page == README:
        # Its blocks also build, test and call a model.
        lines = [line for line in lines if not re.search(r"^cargo |^scripts/|--models ", line)]
    assert not any("--models " in line for line in lines), "fence a call to a model as bash"
    return lines


def run(command, folder):
    env = {
        "CLI": CLI,
        # No other program is found, so no example can rely on one that a machine lacks.
        "PATH": folder,
        "HOME": folder,
        "XDG_DATA_HOME": folder,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    return subprocess.run(
        [shutil.which("bash"), "-c", PRELUDE + command],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
    )


def shows(shown, output):
    def lines(text):
        return [MEASURED_SECONDS.sub("N s", line).rstrip() for line in text.splitlines()]

    pattern = "".join(r"(?:.*\n)*" if it == "..." else re.escape(f"{it}\n") for it in lines(shown))
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in lines(output))))


@each([page for page in PAGES if EXAMPLE.search(page.read_text())])
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    for block, shown in EXAMPLE.findall(page.read_text()):
        output = ""
        for command in commands(page, block):
            done = run(command, tmp_path)
            is_shown = shown.strip(".\n") and shows(shown, done.stdout)
            allowed = (0, 3, 4) if is_shown else (0,)
            assert done.returncode in allowed, f"{command}\n{done.stdout}{done.stderr}"
            output += done.stdout
        if shown and not shows(shown, output):
            pytest.fail(f"{block}\nThe page shows:\n{shown}\nIt printed:\n{output}", pytrace=False)


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """As GitHub names headings, numbering the repeats."""
    headings = re.findall(r"^#+ +(.*?) *$", prose(page), re.M)
    names = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
    return {f"{it}-{n}" if n else it for it in names for n in range(names.count(it))}


def resolves(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or url.fragment in anchors(target))


@each(PAGES)
def test_every_relative_link_and_anchor_resolves(page):
    links = re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not resolves(page, link)] == []
