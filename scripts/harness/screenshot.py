"""Photograph the console on a busy morning of the sample airline."""

import argparse
from pathlib import Path

from playwright.sync_api import expect

from harness.browser import chromium
from harness.console import served
from harness.workspace import ROOT, binaries, cargo

SHOWN = "FRA closed from 09:00Z to 11:00Z, snow"
LATER = [
    "D-AZZB AOG from 11:30Z until 18:00Z, hydraulic leak",
    "ZZ126 delayed 50 minutes, late catering",
    "The Lisbon flight is late",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/screenshot", description=__doc__)
    parser.add_argument("--cli", type=Path, help="a skymarshal binary to use, not building one")
    cli = parser.parse_args().cli
    if not cli:
        cargo("build", "--release", "--bin", "skymarshal")
    with served(cli or binaries("release") / "skymarshal") as service, chromium() as browser:
        shown = service.report(SHOWN)["case_id"]
        for words in LATER:
            service.report(words)
        page = browser.new_page(
            viewport={"width": 1600, "height": 1000},
            timezone_id="Europe/Berlin",
        )
        page.goto(service.link())
        page.goto(f"{service.origin}/#/cases")
        page.get_by_role("list", name="Open cases").locator(f"[href$={shown}]").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("FRA closed")
        page.get_by_role("gridcell").first.wait_for()
        page.screenshot(path=ROOT / "docs" / "console.png")


main()
