"""The console's chart at 700 aircraft, from a person's action to the frame that shows it."""

from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmark.table import Row
from harness import networks
from harness.browser import chromium
from harness.console import served
from harness.process import PATIENCE_SECONDS

AIRCRAFT = 700
TARGET_MS = 100
BASELINE_IS = "The same chart with every row drawn"
NOW = "2026-12-14T08:20:00Z"

# Each is run with the turn's number, and undoes itself on the next turn.
ACTIONS = {
    "another plan": "press(turn % 2 ? '1' : 'w')",
    "zoom": "press(turn % 2 ? '-' : '+')",
    "search": "search.value = turn % 2 ? '' : 'FRA'; search.dispatchEvent(new Event('input'))",
    "scroll": "chart.scrollBy(turn % 2 ? -800 : 800, 600)",
}
# A task queued from an animation frame runs once that frame is laid out and painted.
TIMED = """async (turn) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const press = (key) => document.querySelector(`[aria-keyshortcuts~="${key}"]`).click();
  const chart = document.querySelector('.viewport');
  const search = document.querySelector('[type=search]');
  await painted();
  const start = performance.now();
  ACTION;
  await painted();
  return performance.now() - start;
}"""
DRAW_EVERY_ROW = "(chart) => { chart.style.flex = `0 0 ${chart.scrollHeight}px`; }"


def timed(page: Page, action: str, runs: int) -> float:
    script = TIMED.replace("ACTION", ACTIONS[action])
    return float(median(page.evaluate(script, turn) for turn in range(2 * runs)))


def rows(cli: Path, folder: Path, runs: int) -> list[Row]:
    network = networks.sample(cli, folder / "network", "--aircraft", str(AIRCRAFT))
    with served(cli, "--network", network, "--now", NOW) as service, chromium() as browser:
        service.report("FRA closed from 09:00Z to 10:00Z, snow")
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(service.link())
        page.goto(f"{service.origin}/#/cases")
        page.get_by_role("row").first.wait_for()
        ours = {action: timed(page, action, runs) for action in ACTIONS}
        page.keyboard.press("v")
        crew = timed(page, "another plan", runs)
        page.keyboard.press("v")
        page.get_by_role("grid").evaluate(DRAW_EVERY_ROW)
        page.locator(".row").nth(AIRCRAFT - 1).wait_for(state="attached")
        # Each of these takes seconds.
        baseline = {action: timed(page, action, 1) for action in ACTIONS}
    of_aircraft = [
        Row(f"chart: {action}", "ms", ours[action], TARGET_MS, baseline[action], BASELINE_IS)
        for action in ACTIONS
    ]
    of_crew = "chart of crew: another plan", "ms", crew, TARGET_MS, baseline["another plan"]
    return [*of_aircraft, Row(*of_crew, "Every aircraft's row drawn")]
