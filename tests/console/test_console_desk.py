"""The tickets that a person decides, and the notices of an approved recovery."""

import json
import secrets
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, Route, expect

from harness.console import Served
from harness.process import wait_for
from harness.workspace import ROOT
from visit import MARKUP, SMALL, Visit, button, card, link, token_of, tokens_for

DELAY = "ZZ412 delayed 200 minutes, ATC"
REFUND = "I want a refund of my tickets."
LAWSUIT = "My lawyer will take you to court."
DANGER = "I saw smoke coming from the engine."


@pytest.fixture
def morning(serve: Callable[..., Served]) -> Served:
    """ZZ120 is cancelled, and ZZ122 has seats for its passengers."""
    airline = ROOT / "cli" / "data" / "eval" / "desk"
    event = json.loads((airline / "event.json").read_text())
    service = serve("--network", airline, "--now", event["at"])
    service.solved(service.call("disruptions", event)["case_id"])
    return service


def write(
    service: Served, message: str, ticket_id: str | None = None, booking: str = "BZZ412"
) -> str:
    """Gives the ticket's id once the desk has dealt with the message."""
    body = {"id": secrets.token_hex(8), "booking_id": booking, "message": message}
    opened = str(service.call("tickets", body | {"ticket_id": ticket_id})["ticket_id"])
    wait_for("the desk", lambda: service.call(f"tickets/{opened}")["status"] != "running")
    return opened


def replies(service: Served) -> list[str]:
    return [reply["text"] for reply in service.call("replies")["replies"]]


def actions(service: Served) -> list[str]:
    return [action["remedy"] for action in service.call("outbox")["actions"]]


def show(visit: Visit, service: Served, ticket_id: str) -> None:
    visit.open(service)
    expect(link(visit.page, "Desk")).to_be_visible()
    visit.page.goto(f"{service.origin}/#/desk/{ticket_id}")


def stored(page: Page) -> str:
    return str(page.evaluate("JSON.stringify([sessionStorage, localStorage])"))


def queue(page: Page) -> Locator:
    return page.get_by_role("list", name="Tickets").get_by_role("link")


def test_the_desk_takes_the_most_urgent_first_and_edits_approves_and_refuses(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    visit.expected.append("422")
    service = serve(*SMALL, "--tokens", tokens_for(tmp_path, "desk"))
    service.report("ZZ412 cancelled, technical")
    refund, _, _ = (write(service, message) for message in (REFUND, LAWSUIT, DANGER))
    write(service, "When does my flight leave?")
    visit.open(service, service.link(token_of("desk")))
    expect(link(page, "Desk")).to_contain_text("3")
    expect(button(page, "Find options")).to_have_count(0)
    page.keyboard.press("p")
    expect(queue(page)).to_contain_text(["Urgent", "High", "Normal"])
    expect(card(page, "Conversation")).to_contain_text(DANGER)
    expect(page.get_by_role("main").get_by_role("timer")).to_contain_text("min")

    page.keyboard.press("j")
    expect(page.get_by_role("heading", level=1)).to_contain_text("A legal request")
    button(page, "Refuse").click()
    page.get_by_label("Reply to the passenger").fill("We do not accept this claim.")
    page.get_by_label("Reason").fill("No ground is given")
    button(page, "Refuse and send").click()
    expect(card(page, "Conversation")).to_contain_text("Refused by desk")
    expect(queue(page)).to_have_count(2)

    queue(page).last.click()
    reply = page.get_by_label("Your reply")
    expect(reply).to_have_value(service.call(f"tickets/{refund}")["draft"])
    evidence = card(page, "Evidence")
    expect(evidence.get_by_role("row", name="ZZ412")).to_contain_text("Cancelled")
    expect(evidence).to_contain_text("EUR 400 each")
    generous = "We will send you a voucher for EUR 77."
    reply.fill(generous)
    button(page, "Approve").click()
    button(page, "Approve and send").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("does not pass")
    assert generous not in replies(service)
    page.get_by_label("Exception").fill("Agreed with the duty manager")
    button(page, "Approve and send").click()
    expect(card(page, "Conversation")).to_contain_text(f"Sent to the outbox{generous}")
    wait_for("both", lambda: {generous, "We do not accept this claim."} <= set(replies(service)))
    link(page, "Audit trail").click()
    expect(page.get_by_role("row").filter(has_text="kind: approval")).to_contain_text("desk")
    link(page, "Next in the queue").click()
    expect(card(page, "Conversation")).to_contain_text(DANGER)


def test_a_message_that_comes_meanwhile_is_not_answered_unseen_and_loses_no_edit(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    ticket = write(small, LAWSUIT)
    visit.open(small)
    link(page, "Desk").click()
    own = "Our legal team will write to you."
    page.get_by_label("Your reply").fill(own)
    button(page, "Approve").click()
    write(small, "My solicitor has already filed the claim.", ticket)
    button(page, "Approve and send").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("newer message")
    assert own not in replies(small)
    button(page, "Cancel").click()
    expect(page.get_by_text("has written again since you began")).to_be_visible()
    expect(page.get_by_label("Your reply")).to_have_value(own)
    button(page, "Approve").click()
    button(page, "Approve and send").click()
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    wait_for("the reply", lambda: own in replies(small))


def test_a_ticket_is_entered_shown_as_text_closed_and_erased(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    link(page, "Desk").click()
    expect(page.get_by_text("No ticket needs a person")).to_be_visible()
    button(page, "New ticket").click()
    page.get_by_label("Booking").fill("BZZ412")
    page.get_by_label("Message", exact=True).fill(f"{LAWSUIT} {MARKUP}")
    button(page, "Open a ticket").click()
    expect(card(page, "Conversation")).to_contain_text(MARKUP)
    expect(page.locator("em, img[src=x]")).to_have_count(0)
    button(page, "Close with no reply").click()
    page.keyboard.type("A duplicate\n")
    button(page, "Erase").click()
    button(page.get_by_role("dialog"), "Erase").click()
    expect(card(page, "Conversation")).to_contain_text("have been erased")
    button(page, "All").click()
    expect(queue(page)).to_contain_text(["Erased"])


def test_a_passenger_is_rebooked_then_claims_on_the_same_ticket_and_is_paid_once(
    morning: Served, visit: Visit, page: Page
) -> None:
    write(morning, "Why was my flight cancelled?", booking="CANCEL1")
    ticket = write(morning, "I want to speak to a person.", booking="CANCEL1")
    show(visit, morning, ticket)
    expect(card(page, "The booking's other tickets").get_by_role("link")).to_have_count(1)
    button(card(page, "Alternatives"), "Rebook on ZZ122").click()
    told = page.get_by_label("The text that is sent").text_content()
    button(page, "Rebook and tell the passenger").click()
    wait_for("the letter", lambda: told in replies(morning))
    conversation = card(page, "Conversation")
    expect(conversation).to_contain_text("Rebooked by local")
    expect(conversation).to_contain_text("Your new flight is ZZ122")
    expect(card(page, "Evidence").get_by_role("row", name="ZZ122")).to_be_visible()
    assert actions(morning) == ["rebooking"]

    button(page, "Passenger's reply").click()
    page.get_by_label("Message", exact=True).fill("claim")
    button(page, "Add to the ticket").click()
    expect(page.get_by_text("For a person: A payment to be made")).to_be_visible()
    button(page, "Approve").click()
    expect(page.get_by_label("Compensation")).to_be_checked()
    page.get_by_label("Meal").check()
    shown = page.get_by_label("The text that is sent").text_content()
    button(page, "Approve and send").click()
    expect(conversation).to_contain_text("Recorded: Compensation: EUR 250")
    wait_for("the reply", lambda: shown in replies(morning))
    assert sorted(actions(morning)) == ["compensation", "meal", "rebooking"]


def test_a_refusal_sends_the_text_that_it_shows_and_takes_an_exception(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("422")
    show(visit, small, write(small, LAWSUIT))
    button(page, "Refuse").click()
    standard = page.get_by_label("Reply to the passenger").input_value()
    page.keyboard.type("No ground is given\n")
    wait_for("the refusal", lambda: standard in replies(small))

    page.goto(f"{small.origin}/#/desk/{write(small, DANGER, booking='BZZ413')}")
    expect(card(page, "Conversation")).to_contain_text(DANGER)
    button(page, "Refuse").click()
    own = "We cannot pay the EUR 5,000 that you ask for."
    page.get_by_label("Reason").fill("Nothing is owed")
    page.get_by_label("Reply to the passenger").fill(own)
    button(page, "Refuse and send").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("does not pass")
    page.get_by_label("Exception").fill("The sum is their own")
    button(page, "Refuse and send").click()
    expect(card(page, "Conversation")).to_contain_text("Exception: The sum is their own")
    wait_for("the refusal", lambda: own in replies(small))
    assert actions(small) == []


def test_tickets_go_to_whoever_takes_them_until_they_sign_out(
    small: Served, visit: Visit, page: Page
) -> None:
    ticket = write(small, LAWSUIT)
    show(visit, small, ticket)
    button(page, "Mine").click()
    expect(page.get_by_text("You have been given none")).to_be_visible()
    page.get_by_label("Give me tickets").check()
    expect(queue(page)).to_contain_text(["with local"])
    page.get_by_label("Give me tickets").uncheck()
    expect(queue(page)).to_have_count(0)
    page.get_by_label("Give me tickets").check()
    expect(queue(page)).to_have_count(1)
    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert small.call("desk/staff")["available"] == []
    assert not small.call(f"tickets/{ticket}").get("assigned_to")


def test_a_reply_outlasts_a_reload_and_a_colleagues_decision_but_not_erasure(
    small: Served, visit: Visit, page: Page
) -> None:
    ticket, own = write(small, LAWSUIT), "Dear Mrs Quaxel, we will write."
    show(visit, small, ticket)
    page.get_by_label("Your reply").fill(own)
    button(page, "Refuse").click()
    page.keyboard.type("Quaxel has no ground")
    page.reload()
    expect(page.get_by_label("Your reply")).to_have_value(own)
    button(page, "Refuse").click()
    expect(page.get_by_label("Reason")).to_have_value("Quaxel has no ground")
    page.keyboard.press("Escape")

    small.call(f"tickets/{ticket}/cancel", {"reason": "A duplicate"})
    expect(card(page, "Conversation")).to_contain_text("was not sent. Discard it")
    expect(page.get_by_label("Your reply")).to_have_value(own)
    link(page, "Monitoring").click()
    assert "Quaxel" in stored(page)
    small.call(f"tickets/{ticket}/erase", {})
    page.reload()
    wait_for("the drafts to go", lambda: "Quaxel" not in stored(page))


def test_typing_on_after_a_colleagues_decision_presses_no_shortcut(
    small: Served, visit: Visit, page: Page
) -> None:
    ticket, _ = write(small, LAWSUIT), write(small, DANGER)
    show(visit, small, ticket)
    reply, address = page.get_by_label("Your reply"), page.url
    reply.fill("We will")
    small.call(f"tickets/{ticket}/cancel", {"reason": "A duplicate"})
    expect(reply).not_to_be_editable()
    page.keyboard.type(" keep in touch")
    expect(reply).to_be_focused()
    expect(reply).to_have_value("We will")
    assert page.url == address
    button(page, "Discard it").click()
    expect(reply).to_have_count(0)


def test_signing_out_does_not_wait_for_a_service_that_hangs(
    small: Served, visit: Visit, page: Page
) -> None:
    show(visit, small, write(small, LAWSUIT))
    page.get_by_label("Give me tickets").check()
    expect(queue(page)).to_contain_text(["with local"])
    page.route("**/desk/availability", lambda _: None)
    with page.expect_request("**/desk/availability"):
        button(page, "Sign out").click()
    assert small.token not in stored(page)
    expect(page.get_by_label("Token")).to_be_visible(timeout=20_000)


def test_a_long_queue_is_read_a_hundred_at_a_time(small: Served, visit: Visit, page: Page) -> None:
    write(small, LAWSUIT)
    [real] = small.call("tickets")["tickets"]

    def many(route: Route) -> None:
        rest = "cursor=" in route.request.url
        numbers = range(100, 130) if rest else range(100)
        tickets = [real | {"ticket_id": f"ticket-{number}"} for number in numbers]
        route.fulfill(json={"tickets": tickets, "next": None if rest else "rest"})

    page.route(lambda address: "/v1/tickets?" in address, many)
    visit.open(small)
    expect(link(page, "Desk")).to_contain_text("99+")
    page.goto(f"{small.origin}/#/desk/{real['ticket_id']}")
    expect(queue(page)).to_have_count(100)
    button(page, "Show more").click()
    expect(queue(page)).to_have_count(130)
    expect(button(page, "Show more")).to_have_count(0)


def test_an_approved_recovery_lists_its_notices_for_the_desk_alone(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    service = serve(*SMALL, "--tokens", tokens_for(tmp_path, "controller"))
    case_id = service.report(DELAY)["case_id"]
    service.call(f"cases/{case_id}/approve", {"option": "A"})
    visit.open(service)
    page.get_by_role("list", name="Closed cases").get_by_role("link").click()
    link(page, "Passengers' notices").click()
    link(page, "BZZ412").click()
    expect(card(page, "Conversation")).to_contain_text("A recovery was approved")
    expect(card(page, "Conversation")).to_contain_text("ZZ412")
    expect(card(page, "Evidence")).to_contain_text("3 h 20 late")
    expect(link(page, "Its recovery")).to_have_attribute("href", f"#/cases/{case_id}/notices")

    visit.open(service, service.link(token_of("controller")))
    expect(page.locator(".user")).to_contain_text("controller")
    visit.requested.clear()
    page.get_by_role("list", name="Closed cases").get_by_role("link").click()
    expect(link(page, "Audit trail")).to_be_visible()
    expect(link(page, "Passengers' notices").or_(link(page, "Desk"))).to_have_count(0)
    assert not any("tickets" in address for address in visit.requested if "/v1/" in address)
