"""Questions in words: the answer, its rows or passages, and the conversation around it."""

from collections.abc import Callable
from typing import Any

from playwright.sync_api import Locator, Page, Route, expect

from harness.console import Served
from visit import GROUNDING, MARKUP, Visit, button, card, link

HOTEL = "How much do we reimburse for a hotel room that a passenger books?"


def exchanges(page: Page) -> Locator:
    return page.locator(".exchanges > li")


def ask(page: Page, words: str) -> Any:
    """Gives the service's answer, once the page shows it."""
    with page.expect_response("**/v1/questions") as response:
        page.get_by_label("Your question").fill(words)
        page.keyboard.press("Enter")
    answer = response.value.json()
    expect(exchanges(page).last).to_contain_text(answer["answer"])
    return answer


def test_a_ranking_and_a_series_are_drawn_and_the_sql_is_a_click_away(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    visit.open(serve())
    link(page, "Ask").click()
    ranking = ask(page, "Top 5 routes by passengers today")
    label, value = ranking["chart"]["label"], ranking["chart"]["value"]
    bars = page.get_by_role("figure").get_by_role("listitem")
    expect(bars).to_have_text([f"{row[label]}{row[value]}" for row in ranking["rows"]])
    widths = [bar.evaluate("bar => bar.offsetWidth") for bar in bars.locator(".mark").all()]
    most = ranking["rows"][0][value]
    for width, row in zip(widths, ranking["rows"], strict=True):
        assert abs(width - widths[0] * row[value] / most) < 2
    page.get_by_text("5 rows", exact=True).click()
    expect(card(page, "Rows").get_by_role("row")).to_have_count(6)
    expect(page.get_by_text(ranking["sql"])).to_be_hidden()
    exchanges(page).get_by_text("SQL", exact=True).click()
    expect(page.get_by_text(ranking["sql"])).to_be_visible()

    series = ask(page, "Departures from FRA per hour today")
    label, value = series["chart"]["label"], series["chart"]["value"]
    hours = {row[label]: row[value] for row in series["rows"]}
    expect(exchanges(page).last.locator(".readout")).to_have_text(
        [f"{hour}: {hours.get(hour, 'none')}" for hour in range(min(hours), max(hours) + 1)]
    )


def test_every_example_is_answered(serve: Callable[..., Served], visit: Visit, page: Page) -> None:
    visit.open(serve())
    link(page, "Ask").click()
    examples = page.locator(".examples button")
    expect(examples.first).to_be_visible()
    for example in examples.all_inner_texts():
        with page.expect_response("**/v1/questions") as response:
            button(page, example).click()
        assert response.value.json()["status"] == "answered", example
        button(page, "New conversation").click()


def test_a_slow_answer_is_waited_for(small: Served, visit: Visit, page: Page) -> None:
    def slow(route: Route) -> None:
        unready = {"status": "running", "answer": "The answer is not ready yet."}
        route.fulfill(status=202, json=route.fetch().json() | unready)

    page.route("**/v1/questions", slow)
    visit.open(small)
    link(page, "Ask").click()
    page.get_by_label("Your question").fill("How many flights today?")
    button(page, "Ask").click()
    expect(page.locator(".direct")).to_contain_text("4 flights")


def test_a_conversation_asks_back_follows_up_is_kept_and_is_cleared(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    link(page, "Ask").click()
    assert ask(page, "How many flights leave Frankfurt today?")["answer"].startswith("2 ")
    assert ask(page, "and Lisbon?")["answer"].startswith("1 ")
    button(page, "New conversation").click()
    expect(exchanges(page)).to_have_count(0)
    assert ask(page, "Which flights are very late?")["status"] == "needs_clarification"
    expect(page.get_by_placeholder("Your answer to that")).to_be_focused()
    assert ask(page, "more than 60 minutes")["status"] == "answered"

    page.reload()
    expect(exchanges(page)).to_contain_text(["very late", "more than 60 minutes"])
    history = page.get_by_label("History")
    earlier = history.locator("option", has_text="leave Frankfurt").get_attribute("value")
    history.select_option(earlier)
    expect(exchanges(page)).to_contain_text(["leave Frankfurt", "and Lisbon?"])
    button(page, "Clear").click()
    button(page, "Clear it").click()
    expect(history).not_to_contain_text("leave Frankfurt")
    expect(exchanges(page)).to_have_count(0)
    assert len(small.call("sessions")["sessions"]) == 1


def test_a_search_cites_its_passages_names_a_conflict_and_is_cleared_from_the_cache(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    visit.open(serve())
    link(page, "Ask").click()
    ask(page, HOTEL)
    expect(exchanges(page).locator("mark").first).to_be_visible()
    expect(exchanges(page)).to_contain_text("Searched by keyword")
    button(page, "Search in tier 3").click()
    expect(exchanges(page)).to_have_count(2)
    expect(exchanges(page).last).to_contain_text("The sources conflict")
    passages = exchanges(page).last.locator(".passage")
    expect(passages.filter(has_text="EUR 120")).to_contain_text("Overruled")
    expect(passages.filter(has_text="EUR 150")).not_to_contain_text("Overruled")

    link(page, "Monitoring").click()
    kept = card(page, "Cache").get_by_role("row", name="Tier 3")
    expect(kept).to_contain_text("1 of 200")
    button(page, "Clear by pattern").click()
    page.keyboard.type("hotel\n")
    expect(kept).to_contain_text("0 of 200")


def test_own_sql_shows_text_as_text_and_a_refusal_keeps_what_was_typed(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("422")
    visit.open(small)
    link(page, "Ask").click()
    button(page, "What the data holds").click()
    expect(page.get_by_role("dialog")).to_contain_text("min_turn_minutes")
    button(page, "Close").click()
    button(page, "SQL").click()
    ask(page, f"SELECT '{MARKUP}' AS \"{MARKUP}\", 3.5 AS size UNION ALL SELECT 'loss', -2")
    expect(page.get_by_role("figure").get_by_role("listitem")).to_have_text(
        [f"{MARKUP}3.5", "loss-2"]
    )
    expect(page.locator("em, img[src=x]")).to_have_count(0)
    ask(page, "SELECT '2026-02-27' AS day, 1 AS flights UNION ALL SELECT '2026-03-01', 2")
    expect(page.locator(".readout")).to_have_text(
        ["2026-02-27: 1", "2026-02-28: none", "2026-03-01: 2"]
    )
    page.keyboard.type("DELETE FROM flights\n")
    expect(page.get_by_role("main").get_by_role("alert")).to_be_visible()
    expect(page.get_by_label("Your question")).to_have_value("DELETE FROM flights")
    expect(exchanges(page)).to_have_count(2)


def test_a_report_or_a_message_among_the_questions_is_passed_on_only_when_a_person_says_so(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    link(page, "Ask").click()
    ask(page, GROUNDING)
    assert small.call("cases?state=all")["cases"] == []
    button(page, "Report it").click()
    button(page, "Open a case").click()
    expect(card(page, "Option A")).to_contain_text("D-AZZB")

    link(page, "Ask").click()
    ask(page, "Where is my flight?")
    assert small.call("tickets?status=all")["tickets"] == []
    button(page, "Pass it to the desk").click()
    page.keyboard.type("BZZ412\n")
    expect(card(page, "Conversation")).to_contain_text("Where is my flight?")
    expect(card(page, "Evidence")).to_contain_text("ZZ412")


def test_a_booking_typed_for_one_message_comes_back_for_no_other(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    link(page, "Ask").click()
    passes, booking = button(page, "Pass it to the desk"), page.get_by_label("Booking", exact=True)
    ask(page, "Where is my flight?")
    passes.click()
    booking.fill("BZZ412")
    button(page, "Cancel").click()
    ask(page, "Where is my flight?")
    passes.nth(1).click()
    expect(booking).to_have_value("")
    button(page, "Cancel").click()
    passes.first.click()
    expect(booking).to_have_value("BZZ412")
