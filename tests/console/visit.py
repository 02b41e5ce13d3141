"""A page that is watched throughout a test, and the names of the things on it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Locator, Page, Route

from harness.console import Served
from harness.networks import SPARE_AIRCRAFT
from harness.process import wait_for

PATIENCE_MS = 60_000
GROUNDING = "D-AZZA AOG until 16:00Z"
MARKUP = "<img src=x onerror=alert(1)><em>late</em>"
SMALL = ("--network", SPARE_AIRCRAFT, "--now", "2026-12-14T10:00:00Z")


class Visit:
    """No test may log an error that it does not expect, or call a host that it did not name."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.origins: set[str] = set()
        self.expected: list[str] = []
        self.requested: list[str] = []
        self.errors: list[str] = []
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self.logged)

    def logged(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(message.text)

    def open(self, service: Served, address: str | None = None) -> None:
        """A link with a token goes on to the Cases page, where the most urgent case opens."""
        self.open_home(service, address)
        if "#token=" in (address or service.link()):
            self.page.evaluate("location.hash = '#/cases'")

    def open_home(self, service: Served, address: str | None = None) -> None:
        self.origins.add(service.origin)
        # An open console takes a new token by reloading itself, which nothing could wait for.
        self.page.goto("about:blank")
        self.page.goto(address or service.link())

    def check(self) -> None:
        called = {f"{url.scheme}://{url.netloc}" for url in map(urlsplit, self.requested)}
        assert called == self.origins
        assert [e for e in self.errors if not any(text in e for text in self.expected)] == []


@contextmanager
def screen(browser: Browser, width: int = 1500, height: int = 1000) -> Iterator[Visit]:
    """A browser of its own, whose zone is India's."""
    with browser.new_context(
        viewport={"width": width, "height": height}, timezone_id="Asia/Kolkata"
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        watched = Visit(context.new_page())
        yield watched
        watched.check()


class Held:
    """Requests that get no further than the browser until the test lets them go."""

    def __init__(self, page: Page, address: str, times: float = math.inf) -> None:
        self.page = page
        self.routes: list[Route] = []
        # With Playwright's own `times`, the end of a route may let go of what it holds.
        self.left = times
        page.route(address, lambda route: self.take(route))

    def take(self, route: Route) -> None:
        self.left -= 1
        if self.left < 0:
            route.continue_()
        else:
            self.routes.append(route)

    def wait(self, count: int = 1) -> None:
        # Playwright hands a request over only during a call to it.
        wait_for("the request", lambda: self.page.evaluate("1") and len(self.routes) >= count)

    def release(self) -> None:
        self.wait()
        self.routes.pop(0).continue_()


def tokens_for(folder: Path, *roles: str) -> Path:
    """A tokens file with a user for each role, whose token is `token_of` it."""
    users = (f'name = "{role}"\ntoken = "{token_of(role)}"\nroles = ["{role}"]\n' for role in roles)
    file = folder / "tokens.toml"
    file.write_text("".join(f"[[user]]\n{user}" for user in users))
    return file


def token_of(role: str) -> str:
    return f"the+token/of-a-{role}"


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def link(page: Page, name: str) -> Locator:
    return page.get_by_role("link", name=name, exact=True)


def card(page: Page, name: str) -> Locator:
    return page.get_by_role("region", name=name, exact=True)


def bar(page: Page, row: str, flight: str) -> Locator:
    """A flight of 14 December, in an aircraft's or a crew member's row of the chart."""
    return page.locator(f'[data-row="{row}"] .bar[data-leg^="{flight}/2026-12-14"]')


def report(page: Page, words: str) -> None:
    page.get_by_label("Report a disruption").fill(words)
    button(page, "Find options").click()
