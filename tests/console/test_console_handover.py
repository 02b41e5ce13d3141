"""What one shift leaves for the next."""

from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from harness.console import Served
from visit import MARKUP, SMALL, Visit, button, card, link, screen, token_of, tokens_for

NOTE = "Note for the next shift"


def test_a_note_is_stored_acknowledged_on_another_screen_and_printed(
    serve: Callable[..., Served], browser: Browser, visit: Visit, page: Page, tmp_path: Path
) -> None:
    service = serve(*SMALL, "--tokens", tokens_for(tmp_path, "controller", "viewer"))
    visit.open(service)
    link(page, "Handover").click()
    page.get_by_label(NOTE).fill(f"Call Lisbon {MARKUP}")
    button(page, "Save the note").click()
    notes = page.get_by_role("list", name="Notes")
    expect(notes).to_contain_text(f"Call Lisbon {MARKUP}Not yet acknowledged")
    expect(page.get_by_label(NOTE)).to_have_value("")

    with screen(browser) as next_shift:
        other = next_shift.page
        next_shift.open_home(service, service.link(token_of("viewer")))
        link(other, "Handover").click()
        expect(card(other, "Notes")).to_contain_text("Call Lisbon")
        expect(card(other, "Notes").get_by_role("button")).to_have_count(0)
        other.goto(service.link(token_of("controller")))
        expect(other.locator(".user")).to_contain_text("controller")
        expect(link(other, "Handover")).to_contain_text("1")
        link(other, "Handover").click()
        button(other, "Acknowledge").press("Enter")
        expect(button(other, "Acknowledged")).to_be_focused()

    expect(notes).to_contain_text("Acknowledged by controller")
    page.get_by_label(NOTE).fill("Fog at noon")
    page.emulate_media(media="print")
    expect(page.get_by_role("button")).to_have_count(0)
    for text in ("Call Lisbon", "Acknowledged by controller", "Not saved: Fog at", "Taken over by"):
        expect(page.get_by_role("main")).to_contain_text(text, use_inner_text=True)


def test_an_undecided_case_shows_in_the_flights(small: Served, visit: Visit, page: Page) -> None:
    visit.open(small)
    link(page, "Handover").click()
    flights = card(page, "Flights off schedule")
    expect(flights).to_contain_text("None")
    small.report("ZZ412 delayed 200 minutes, ATC")
    expect(card(page, "Still to decide")).to_contain_text("ZZ412")
    expect(card(page, "Disruptions that stand")).to_contain_text("ZZ412 delayed 3 h 20")
    expect(flights.get_by_role("row", name="ZZ412")).to_contain_text("10:45Z14:05Z3 h 20 late")
    expect(flights.get_by_role("row", name="ZZ413")).to_contain_text("late")


def test_an_open_case_has_the_price_and_the_time_of_its_own_page(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    sample = serve()
    best = sample.report("D-AZZA AOG at FRA, no estimate")["options"][0]
    assert best["expected_total"] != best["cost"]["total"]
    visit.open(sample)
    price = card(page, "Option A").locator(".price b").inner_text()
    link(page, "Handover").click()
    expect(card(page, "Still to decide")).to_contain_text(price)
    expect(card(page, "Still to decide")).to_contain_text(f"{best['decide_by'][11:16]}Z")


def test_a_note_that_the_service_refuses_stays_in_its_box(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("400")
    visit.open(small)
    link(page, "Handover").click()
    page.get_by_label(NOTE).fill("x" * 4001)
    button(page, "Save the note").click()
    expect(card(page, "Notes").get_by_role("alert")).to_contain_text("4000 characters")
    expect(page.get_by_label(NOTE)).to_have_value("x" * 4001)
