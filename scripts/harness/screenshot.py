"""Photograph the console's home screen on a busy morning of the sample airline."""

import argparse
from pathlib import Path

from playwright.sync_api import expect

from harness.browser import chromium
from harness.console import served
from harness.workspace import ROOT, binaries, cargo

REPORTS = [
    "FRA closed from 09:00Z to 11:00Z, snow",
    "D-AZZB AOG from 11:30Z until 14:00Z, hydraulic leak",
    "The Lisbon flight is late",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/screenshot", description=__doc__)
    parser.add_argument("--cli", type=Path, help="a skymarshal binary to use, not building one")
    cli = parser.parse_args().cli
    if not cli:
        cargo("build", "--release", "--bin", "skymarshal")
    with served(cli or binaries("release") / "skymarshal") as service, chromium() as browser:
        for words in REPORTS:
            service.report(words)
        page = browser.new_page(viewport={"width": 1440, "height": 860}, timezone_id="UTC")
        page.goto(service.link())
        cases = page.get_by_role("list", name="Open cases").get_by_role("link")
        expect(cases).to_have_count(len(REPORTS))
        page.get_by_role("button", name="Open a case").first.wait_for()
        page.get_by_role("gridcell").first.wait_for()
        page.screenshot(path=ROOT / "docs" / "console.png")


main()
