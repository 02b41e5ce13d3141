import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

from benchmark import loopback
from benchmark.models.server import Script
from harness.browser import NoChromiumError, chromium
from harness.console import Served, served
from harness.networks import SPARE_AIRCRAFT
from harness.workspace import binaries
from visit import PATIENCE_MS, Visit, screen

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with ExitStack() as stack:
        try:
            yield stack.enter_context(chromium())
        except NoChromiumError as error:
            end = pytest.fail if os.environ.get("CI") else pytest.skip
            end(f"THE CONSOLE IS NOT TESTED: {error}")


@pytest.fixture
def serve(browser: Browser) -> Iterator[Callable[..., Served]]:
    cli = binaries() / "skymarshal"
    if not cli.is_file():
        pytest.fail("build the binaries first: cargo build --workspace --profile test")
    with ExitStack() as stack:

        def start(*options: str | Path, env: dict[str, str] | None = None) -> Served:
            return stack.enter_context(served(cli, *options, env=env))

        yield start


@pytest.fixture
def small(serve: Callable[..., Served]) -> Served:
    """Two aircraft, of which D-AZZB is spare."""
    return serve("--network", SPARE_AIRCRAFT, "--now", "2026-12-14T10:00:00Z")


@pytest.fixture
def scripted() -> Iterator[dict[str, str]]:
    """The variables that point `--models bedrock` at a scripted model on loopback."""
    with loopback.serve(Script(lambda text: len(text) // 4).respond) as address:
        yield {
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": f"http://{address}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


@pytest.fixture
def visit(browser: Browser, serve: Callable[..., Served]) -> Iterator[Visit]:
    """Asks for `serve` so that the page is closed before the service stops."""
    with screen(browser) as watched:
        yield watched


@pytest.fixture
def page(visit: Visit) -> Page:
    return visit.page
