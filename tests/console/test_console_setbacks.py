"""A case's screens when time runs out, a request is refused, or a model answers or fails."""

import json
import re
from collections.abc import Callable

from playwright.sync_api import Page, expect

from benchmark import loopback
from benchmark.models.server import SENTENCE
from harness.console import Served
from harness.networks import SPARE_AIRCRAFT
from visit import GROUNDING, PATIENCE_MS, SMALL, Held, Visit, button, card, link

FOR_PROGRAMS = re.compile(r"[a-z]_[a-z]|/v1/|JSON|bytes|bearer|case-[0-9a-f]|\[\d+\]")


def test_a_case_goes_stale_while_its_page_is_open(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    """ZZ412 leaves at 10:45 and a swap needs 30 minutes, so one minute is left."""
    service = serve("--network", SPARE_AIRCRAFT)
    visit.open(service)
    expect(page.get_by_text("No open cases")).to_be_visible()
    event = {"id": "drill", "at": "2026-12-14T10:14:00Z", "report": GROUNDING}
    case_id = service.call("disruptions", event)["case_id"]
    expect(card(page, "Option A")).to_contain_text(re.compile("Decide by .*10:15Z"))
    expect(page.locator(".case-head")).to_contain_text("To decide")

    expect(page.locator(".case-head")).to_contain_text("Stale", timeout=2 * PATIENCE_MS)
    expect(page.get_by_role("list", name="Open cases")).to_contain_text("Stale")
    expect(card(page, "Option A")).to_contain_text("Too late since")
    button(page, "Solve again").click()
    expect(page.locator(".notices")).to_contain_text("Revision 2")
    assert service.solved(case_id)["now"] > "2026-12-14T10:14:00Z"


def test_a_case_that_expires_behind_the_dialog_is_not_approved_and_can_be_solved_again(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    service = serve(*SMALL, "--approval-timeout", "20")
    case = service.report(GROUNDING)
    # The page sees the case as it was until its dialog is open, however long that takes.
    address = f"**/v1/cases/{case['case_id']}"
    page.route(address, lambda route: route.fulfill(json=case))
    visit.open(service)
    page.goto(f"{service.origin}/#/cases/{case['case_id']}")
    button(page, "Approve A").click()
    page.unroute(address)
    expect(page.locator(".case-head")).to_contain_text("Expired")
    button(page, "Approve and apply").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text("The case has expired.")
    assert service.call("outbox")["plans"] == []
    button(page.get_by_role("dialog"), "Solve again").click()
    expect(page.get_by_label("Revision", exact=True)).to_contain_text("2 of 2")
    expect(card(page, "Option A")).to_be_visible()


def test_a_refusal_brings_back_a_dialog_that_was_closed_while_it_waited(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    held = Held(page, "**/approve")
    button(page, "Approve A").click()
    button(page, "Approve and apply").click()
    for _ in range(3):
        page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    small.call(f"cases/{case_id}/reject", {"reason": "Too dear"})
    held.release()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("rejected")


def test_refusals_are_in_a_persons_words(small: Served, visit: Visit, page: Page) -> None:
    visit.expected += ["400", "404", "409", "422"]
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    alert = page.locator("main, dialog").get_by_role("alert")

    def refused(words: str) -> None:
        expect(alert).to_contain_text(words)
        expect(alert).not_to_contain_text(FOR_PROGRAMS)

    button(page, "Add news").click()
    page.get_by_label("What has changed").fill("late " * 1000)
    button(page, "Revise").click()
    refused("The report is too long; shorten it.")
    button(page, "Cancel").click()

    button(page, "Reject").click()
    page.get_by_label("Reason").fill("no " * 1000)
    page.keyboard.press("Enter")
    refused("The reason is too long")
    small.call(f"cases/{case_id}/outside-decision", {"reason": "By telephone"})
    page.get_by_label("Reason").fill("Too dear")
    page.keyboard.press("Enter")
    refused("This case cannot be rejected: it was decided outside.")
    button(page, "Cancel").click()

    for unknown in ("case-1", f"case-{'0' * 24}"):
        link(page, "Monitoring").click()
        expect(alert).to_have_count(0)
        page.goto(f"{small.origin}/#/cases/{unknown}")
        refused("There is no such case.")


def test_a_models_words_are_shown_as_its_own_and_its_calls_are_in_the_trail(
    scripted: dict[str, str], serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    service = serve(*SMALL, "--models", "bedrock", env=scripted)
    event = {"id": "best", "report": GROUNDING, "routing": {"tier": 3}}
    case = service.solved(service.call("disruptions", event)["case_id"])
    calls = len(case["usage"]["calls"])
    visit.open(service)
    expect(page.locator(".notices")).to_contain_text(f"The model's brief: {SENTENCE}")
    expect(page.locator(".case-head")).to_contain_text(f"{calls} model calls")
    link(page, "Agents").click()
    expect(card(page, "Network")).to_contain_text(f"Its model: {SENTENCE}")
    link(page, "Audit trail").click()
    button(page, f"Models ({calls})").click()
    expect(page.get_by_role("cell", name="Model call", exact=True)).to_have_count(calls)


def test_with_a_failing_model_the_case_says_so_and_is_still_decided(
    scripted: dict[str, str], serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    def refuse(_: loopback.Request) -> loopback.Reply:
        headers = {"Content-Type": "application/json", "x-amzn-errortype": "AccessDeniedException"}
        return 403, headers, json.dumps({"message": "No access to the model"}).encode()

    with loopback.serve(refuse) as address:
        failing = {**scripted, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": f"http://{address}"}
        service = serve(*SMALL, "--models", "bedrock", env=failing)
        service.call("disruptions", {"id": "best", "report": GROUNDING, "routing": {"tier": 3}})
        visit.open(service)
        expect(page.locator(".notices")).to_contain_text("this result is incomplete")
        cause = page.get_by_text("No access to the model")
        expect(cause).to_be_hidden()
        page.get_by_text(re.compile(r"got no answer from its model.*\d+ more")).first.click()
        expect(cause).to_be_visible()
        expect(card(page, "Option A")).to_contain_text("Legal")
        button(page, "Approve A").click()
        button(page, "Approve and apply").click()
        expect(page.locator(".notices")).to_contain_text("Option A approved")
    assert len(service.call("outbox")["plans"]) == 1
