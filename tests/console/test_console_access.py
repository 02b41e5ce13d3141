"""Every page and the main dialogs, under axe-core, in both themes, on a laptop and on a wall."""

import json
from collections.abc import Callable, Iterator
from typing import Literal

import pytest
from playwright.sync_api import Locator, Page, expect

from harness.console import Served
from harness.workspace import ROOT
from visit import GROUNDING, Visit, bar, button, card, link

AXE = ROOT / ".tools" / "node" / "lib" / "node_modules" / "axe-core" / "axe.min.js"
SCREENS = [(1366, 768), (3840, 2160)]
THEMES: list[Literal["light", "dark"]] = ["light", "dark"]
FINDINGS = """async () => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const frames = document.querySelectorAll("html, main, aside, .inbox, dialog, .dialog-body");
  const wide = [...frames].filter((it) => it.scrollWidth > it.clientWidth + 1);
  return [
    ...grave.map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`),
    ...wide.map((it) => `${it.localName}.${it.className} scrolls sideways`),
  ];
}"""


class Inspection:
    """Gathers the findings of a whole walk, so that one run shows them all."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.findings: dict[str, list[str]] = {}

    def look(self, name: str, ready: Locator) -> None:
        page = self.page
        expect(ready.first).to_be_visible()
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text())
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            for theme in THEMES:
                page.emulate_media(color_scheme=theme)
                expect(page.locator("html")).to_have_attribute("data-theme", theme)
                for finding in page.evaluate(FINDINGS):
                    self.findings.setdefault(finding, []).append(f"{name}, {theme}, {width}")

    def dialogs(self, *buttons: str) -> None:
        for name in buttons:
            button(self.page, name).first.click()
            self.look(name, self.page.get_by_role("dialog"))
            self.page.keyboard.press("Escape")

    def tabs(self, label: str) -> None:
        tabs = self.page.get_by_role("navigation", name=label).get_by_role("link")
        for tab in tabs.all()[1:]:
            tab.click()
            expect(tab).to_have_attribute("aria-current", "true")
            expect(self.page.get_by_text("Loading…")).to_have_count(0)
            self.look(tab.inner_text(), tab)
        tabs.first.click()


@pytest.fixture
def inspection(page: Page) -> Iterator[Inspection]:
    walk = Inspection(page)
    yield walk
    assert not walk.findings, json.dumps(walk.findings, indent=1)


def test_the_operation_and_what_surrounds_it(
    small: Served, visit: Visit, page: Page, inspection: Inspection
) -> None:
    small.report(GROUNDING)
    visit.open(small, small.origin)
    inspection.look("Signing in", page.get_by_label("Token"))
    page.get_by_label("Token").fill(small.token)
    button(page, "Sign in").click()
    link(page, "Operation").click()
    page.get_by_label("Report a disruption").fill("ZZ413 del")
    inspection.look("Operation", card(page, "Broken or closed").get_by_text("D-AZZA"))
    page.get_by_role("combobox", name="Find").fill("412")
    inspection.look("Finding", page.get_by_role("option"))
    page.get_by_role("option").first.click()
    inspection.look("A day", link(page, "Close"))
    inspection.dialogs("Keys", "1 draft")
    page.goto(f"{small.origin}/#/operation/booking/BZZ413")
    inspection.look("A booking", card(page, "Booking BZZ413").get_by_role("table"))


def test_a_case(small: Served, visit: Visit, page: Page, inspection: Inspection) -> None:
    small.report(GROUNDING)
    visit.open(small)
    link(page, "Cases").click()
    bar(page, "D-AZZB", "ZZ412").click()
    inspection.look("A case", page.get_by_role("group", name="Chosen flight"))
    inspection.dialogs("Change", "Approve A", "What if", "Decided outside")
    inspection.tabs("Parts of the case")
    page.goto(f"{small.origin}/#/cases/{small.report('Something is wrong')['case_id']}")
    inspection.look("A question", page.get_by_label("Your answer"))


def test_a_case_with_no_known_end_through_to_its_approval(
    serve: Callable[..., Served], visit: Visit, page: Page, inspection: Inspection
) -> None:
    sample = serve()
    case_id = sample.report("D-AZZA AOG at FRA, no estimate, next update 10:00Z")["case_id"]
    sample.call(f"cases/{case_id}/revise", {"report": "ZZ412 delayed 150 minutes, ATC"})
    revision = sample.solved(case_id)["revision"]
    visit.open(sample)
    link(page, "Cases").click()
    link(page, "What changed").click()
    inspection.look("A revision", button(page, "Approve A"))
    inspection.dialogs("In part: approve some of option A")
    sample.call(f"cases/{case_id}/approve", {"option": "A", "revision": revision})
    link(page, "Passengers' notices").click()
    inspection.look("Applied", button(page, "End the disruption"))
    inspection.dialogs("Undo", "End the disruption")


def test_the_desk(
    serve: Callable[..., Served], visit: Visit, page: Page, inspection: Inspection
) -> None:
    airline = ROOT / "cli" / "data" / "eval" / "desk"
    event = json.loads((airline / "event.json").read_text())
    service = serve("--network", airline, "--now", event["at"])
    service.solved(service.call("disruptions", event)["case_id"])
    service.call("tickets", {"id": "1", "booking_id": "DEAR6", "message": "I want a refund."})
    visit.open(service)
    link(page, "Desk").click()
    inspection.look("A ticket", page.get_by_label("Your reply"))
    inspection.dialogs("Approve", "Refuse", "Rebook on ZZ122", "New ticket")
    inspection.tabs("Parts of the ticket")


def test_questions_the_handover_and_monitoring(
    small: Served, visit: Visit, page: Page, inspection: Inspection
) -> None:
    small.call(f"cases/{small.report(GROUNDING)['case_id']}/approve", {"option": "A"})
    small.report("ZZ413 delayed 200 minutes, ATC")
    small.call("handover/notes", {"text": "Call Lisbon"})
    visit.open(small)
    link(page, "Ask").click()
    for question in ("Top 5 routes by passengers today", "When is a hotel owed?"):
        page.get_by_label("Your question").fill(question)
        button(page, "Ask").click()
        expect(page.get_by_role("heading", name=question)).to_be_visible()
        expect(page.get_by_text("Looking it up")).to_have_count(0)
    inspection.look("Ask", page.get_by_label("Your question"))
    inspection.dialogs("What the data holds")
    link(page, "Handover").click()
    inspection.look("Handover", card(page, "Still to decide").get_by_role("table"))
    link(page, "Monitoring").click()
    inspection.look("Monitoring", card(page, "Budgets"))
    inspection.dialogs("Clear by pattern")
