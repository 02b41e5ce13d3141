"""The console's home screen at 700 aircraft, while movement messages come in."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Event as Signal

from playwright.sync_api import Browser, Page

from benchmark import chart
from benchmark.day.traffic import Event, Leg, legs, on_time, stamp
from benchmark.table import Row
from harness import networks
from harness.browser import chromium
from harness.console import Served, served
from harness.process import PATIENCE_SECONDS

NOW = "2026-12-14T12:00:00Z"
# About ten times what such a fleet sends.
SECONDS_BETWEEN_MESSAGES = 1
BASELINE_IS = "The same, fetching the network again at each change"
HOLD_NOTHING = """{
  const plain = fetch;
  globalThis.fetch = (url, options) => plain(String(url).replace(/&held=.*/, ''), options);
}"""

ACTIONS = {
    "open or close a day": "location.hash = `#/operation${turn % 2 ? '' : '/aircraft/D-AZZA'}`;"
    " await new Promise((done) => addEventListener('hashchange', done, { once: true }))",
    "aircraft or crew": "press('v')",
    **{name: chart.ACTIONS[name] for name in ("zoom", "search", "scroll")},
    "find a booking": """const box = document.querySelector('[role=combobox]');
      const name = `B001${10 + turn}`;
      box.value = name;
      box.dispatchEvent(new Event('input'));
      while (!document.querySelector('#found').textContent.includes(name)) await painted()""",
}
FIRST_PAINT = """globalThis.firstPaint = new Promise((done) => {
  const look = () => document.querySelector('.row .bar')
    ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
READ_WHOLE = """async (token) => {
  const start = performance.now();
  await (await fetch('v1/network', { headers: { authorization: `Bearer ${token}` } })).json();
  return performance.now() - start;
}"""
TROUBLES = "Number(document.querySelector('[aria-label=\"Broken or closed\"] h2 span').textContent)"
SIZES = """performance.getEntriesByType('resource')
  .filter(({ name }) => name.includes('/network/changes')).map((it) => it.encodedBodySize)"""


@dataclass(frozen=True)
class Figures:
    actions: dict[str, list[float]]
    change: float
    kilobytes: float

    def slowest(self) -> float:
        return max(max(times) for times in self.actions.values())


@contextmanager
def feeding(service: Served, messages: list[Event]) -> Iterator[None]:
    stop = Signal()

    def feed() -> None:
        for message in messages:
            service.call("disruptions", message)
            if stop.wait(SECONDS_BETWEEN_MESSAGES):
                return
        raise RuntimeError("the feed ran out before the measurements ended")

    with ThreadPoolExecutor(1) as pool:
        fed = pool.submit(feed)
        try:
            yield
        finally:
            stop.set()
        fed.result()


@contextmanager
def opened(browser: Browser, service: Served, *scripts: str) -> Iterator[Page]:
    """With nothing cached."""
    with browser.new_context(viewport={"width": 1920, "height": 1080}) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        for script in (FIRST_PAINT, *scripts):
            context.add_init_script(script)
        page = context.new_page()
        page.goto(service.link())
        page.evaluate("firstPaint")
        yield page


def until_shown(page: Page, service: Served, leg: Leg) -> float:
    """From before a delay is reported elsewhere until this page lists it."""
    before, start = page.evaluate(TROUBLES), time.perf_counter()
    event = {"id": f"late-{leg.flight}", "disruptions": [leg.delayed(20, "atc")]}
    case = service.call("disruptions", event)["case_id"]
    page.wait_for_function(f"() => {TROUBLES} > {before}")
    took = 1000 * (time.perf_counter() - start)
    service.solved(case)
    return took


def worked(page: Page, service: Served, late: list[Leg]) -> Figures:
    actions = {
        name: [
            float(page.evaluate(chart.TIMED.replace("ACTION", action), turn))
            for turn in range(2 * len(late))
        ]
        for name, action in ACTIONS.items()
    }
    change = median(until_shown(page, service, leg) for leg in late)
    _first, *sizes = page.evaluate(SIZES)
    return Figures(actions, change, median(sizes) / 1000)


def rows(cli: Path, folder: Path, runs: int) -> list[Row]:
    network = networks.sample(cli, folder / "network", "--aircraft", str(chart.AIRCRAFT))
    day = legs(network)
    messages = [message for message in on_time(day) if message["at"] < NOW]
    ahead = list({leg.tail: leg for leg in day if stamp(leg.departure) > NOW}.values())
    with (
        served(cli, "--network", network, "--now", NOW) as service,
        chromium() as browser,
        feeding(service, messages),
    ):
        paints, reads = [], []
        for _ in range(runs):
            with opened(browser, service) as page:
                paints.append(page.evaluate("firstPaint"))
                reads.append(page.evaluate(READ_WHOLE, service.token))
        with opened(browser, service) as page:
            ours = worked(page, service, ahead[:runs])
        with opened(browser, service, HOLD_NOTHING) as page:
            plain = worked(page, service, ahead[runs : 2 * runs])
    whole = "Reading the whole network, with nothing drawn"
    times = [
        *((name, median(ours.actions[name]), median(plain.actions[name])) for name in ACTIONS),
        ("the slowest of all those", ours.slowest(), plain.slowest()),
    ]
    return [
        Row("console: first paint", "ms", median(paints), 1000, median(reads), whole),
        *(
            Row(f"console: {name}", "ms", value, chart.TARGET_MS, baseline, BASELINE_IS)
            for name, value, baseline in times
        ),
        Row(
            "console: a report elsewhere shows", "ms", ours.change, 2000, plain.change, BASELINE_IS
        ),
        Row("console: sent for a change", "KB", ours.kilobytes, None, plain.kilobytes, BASELINE_IS),
    ]
