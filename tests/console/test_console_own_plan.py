"""A controller's own plan and constraints, from the chart to approval and export."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.error import HTTPError

import pytest
from playwright.sync_api import Locator, Page, expect

from harness.console import Served
from visit import GROUNDING, Held, Visit, bar, button, card, link

OUT, BACK = "ZZ412/2026-12-14/FRA", "ZZ413/2026-12-14/LIS"


def open_case(visit: Visit, service: Served, words: str) -> str:
    case_id = str(service.report(words)["case_id"])
    visit.open(service)
    visit.page.goto(f"{service.origin}/#/cases/{case_id}")
    expect(visit.page.get_by_role("group", name="Plan on the chart")).to_be_visible()
    return case_id


def what_if(page: Page) -> Locator:
    return page.get_by_role("group", name="Your what-if")


def drag(page: Page, flight: Locator, row: str, minutes: int = 0) -> None:
    """Both ZZ412 and ZZ413 take three hours, which gives the scale."""
    page.get_by_role("grid").evaluate("(chart) => chart.scrollIntoView({block: 'center'})")
    # This waits until the flight stands still.
    flight.hover()
    box, target = flight.bounding_box(), page.locator(f'[data-row="{row}"]').bounding_box()
    assert box is not None
    assert target is not None
    x = box["x"] + box["width"] / 2
    page.mouse.move(x, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(x + box["width"] * minutes / 180, target["y"] + target["height"] / 3, steps=4)
    page.mouse.up()


def running(service: Served, leg: str) -> tuple[str, str]:
    [line] = [line for line in service.call("network")["legs"] if line["leg"] == leg]
    return line["tail"], line["departure"][11:16]


def test_a_dragged_plan_is_priced_approved_and_exported(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(bar(page, "D-AZZB", "ZZ413")).to_contain_text("+25")
    expect(what_if(page)).to_contain_text("Legal")
    case = small.solved(case_id)
    assert "own" not in [option["aim"] for option in case["options"]]
    expect(what_if(page)).to_contain_text(
        f"EUR {round(float(case['own_plan']['cost']['total'])):,}"
    )
    button(page, "Approve your plan").click()
    button(page, "Approve and apply").click()
    link(page, "Send out the changes").click()
    with page.expect_download() as export:
        button(page.get_by_role("group", name="Export your plan"), "ASM").click()
    assert "LIS141455 FRA141755" in export.value.path().read_text()
    assert running(small, BACK) == ("D-AZZB", "14:55")
    link(page, "Handover").click()
    closed = card(page, "Closed in the last 12 hours")
    expect(closed).to_contain_text(f"EUR {round(float(case['own_plan']['cost']['total'])):,}")
    expect(closed).to_contain_text("ZZ413")


@pytest.mark.parametrize(("width", "height", "times"), [(2560, 1440, 1.5), (3840, 2160, 2.25)])
def test_on_a_wall_the_text_and_the_chart_grow_and_a_drag_lands_where_it_points(
    small: Served, visit: Visit, page: Page, width: int, height: int, times: float
) -> None:
    open_case(visit, small, GROUNDING)
    flight = bar(page, "D-AZZB", "ZZ413")
    sizes = "(it) => [parseFloat(getComputedStyle(it).fontSize), it.offsetHeight, it.offsetWidth]"
    usual = flight.evaluate(sizes)
    page.set_viewport_size({"width": width, "height": height})
    assert flight.evaluate(sizes) == pytest.approx([times * size for size in usual], abs=2)
    drag(page, flight, "D-AZZA", minutes=25)
    expect(bar(page, "D-AZZA", "ZZ413")).to_contain_text("+25")


def test_the_solver_finishes_a_leg_that_is_dragged_to_another_tail(
    small: Served, visit: Visit, page: Page
) -> None:
    open_case(visit, small, "ZZ412 delayed 30 minutes, ATC")
    button(page, "Waiting").click()
    drag(page, bar(page, "D-AZZA", "ZZ412"), "D-AZZB")
    expect(bar(page, "D-AZZB", "ZZ412")).to_have_accessible_name(re.compile("11:15Z.*swapped"))
    expect(what_if(page)).to_contain_text("Illegal")
    expect(button(page, "Approve your plan")).to_have_count(0)

    button(page, "Let the solver finish it").click()
    expect(bar(page, "D-AZZB", "ZZ413")).to_be_visible()
    expect(bar(page, "D-AZZB", "ZZ412")).to_have_accessible_name(re.compile("locked with D-AZZB"))
    button(page, "Approve A").click()
    button(page, "Approve and apply").click()
    expect(page.get_by_text("Option A approved by local")).to_be_visible()
    assert [running(small, leg)[0] for leg in (OUT, BACK)] == ["D-AZZB", "D-AZZB"]


def test_the_keyboard_alone_moves_a_leg_and_approves_the_plan(
    small: Served, visit: Visit, page: Page
) -> None:
    open_case(visit, small, GROUNDING)
    for key in ("g", "End", "ArrowRight", "Shift+ArrowUp", "Escape"):
        page.keyboard.press(key)
    expect(what_if(page)).to_have_count(0)
    for key in ("Shift+ArrowLeft", "ArrowRight", "ArrowRight", "Enter", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(bar(page, "D-AZZA", "ZZ413")).to_have_attribute("aria-selected", "true")
    expect(what_if(page)).to_contain_text("Illegal")
    expect(page.get_by_role("grid")).to_be_focused()
    button(page, "Step back").press("Enter")
    expect(bar(page, "D-AZZB", "ZZ413")).to_contain_text("+10")
    expect(what_if(page)).to_contain_text("Legal")
    page.keyboard.press("a")
    button(page, "Approve and apply").press("Enter")
    expect(page.get_by_text("Your plan approved by local")).to_be_visible()
    assert running(small, BACK) == ("D-AZZB", "14:40")


def test_the_answer_for_an_older_draft_is_never_shown_for_a_newer(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    held = Held(page, "**/revise")
    with page.expect_request("**/revise"):
        drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZA")
    expect(button(page, "Approve A")).to_be_disabled()
    drag(page, bar(page, "D-AZZA", "ZZ413"), "D-AZZB", minutes=25)
    with page.expect_request("**/revise"):
        held.release()
    assert small.solved(case_id)["own_plan"]["legality"] == "illegal"
    expect(page.get_by_label("Revision", exact=True)).to_be_visible()
    expect(what_if(page)).to_contain_text("Checking: ZZ413")
    expect(card(page, "Your plan")).to_contain_text("Not yet priced")
    expect(page.get_by_text("Your plan is illegal")).to_have_count(0)
    expect(bar(page, "D-AZZB", "ZZ413")).to_contain_text("+25")
    held.release()
    expect(what_if(page)).to_contain_text("Legal")
    assert small.solved(case_id)["revision"] == 3


def test_a_verdict_takes_no_flight_out_of_the_hand(small: Served, visit: Visit, page: Page) -> None:
    open_case(visit, small, GROUNDING)
    held = Held(page, "**/revise", times=1)
    with page.expect_request("**/revise"):
        drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    page.keyboard.press("Shift+ArrowRight")
    with page.expect_request_finished(lambda request: "network?revision=2" in request.url):
        held.release()
    # The next pulse shows that the page has been drawn since.
    page.wait_for_event("request", lambda request: request.url.endswith("/pulse"))
    page.keyboard.press("Enter")
    expect(what_if(page)).to_contain_text("Legal")
    expect(bar(page, "D-AZZB", "ZZ413")).to_contain_text("+30")


def test_a_change_that_is_begun_during_a_check_keeps_the_earlier_work(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    held = Held(page, "**/revise", times=1)
    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "No cancel").click()
    with page.expect_request("**/revise"):
        drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "Change").click()
    with page.expect_request_finished(lambda request: "network?revision=2" in request.url):
        held.release()
    page.wait_for_event("request", lambda request: request.url.endswith("/pulse"))
    page.get_by_label("Minutes late").fill("10")
    button(page, "Put in my plan").click()
    expect(what_if(page)).to_contain_text("Your plan: EUR")
    with page.expect_response("**/revise"):
        button(page, "Let the solver finish it").click()
    asked = small.solved(case_id)["asked"]
    assert (asked["no_cancel"], {leg["leg"] for leg in asked["finish"]}) == ([OUT], {OUT, BACK})


def test_a_step_back_to_before_the_first_move_takes_the_plan_away(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "Lock").click()
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(button(page, "Approve your plan")).to_be_enabled()
    with page.expect_response("**/revise"):
        button(page, "Step back").click()
        assert button(page, "Approve your plan").count() == 0
    expect(what_if(page)).to_have_count(0)
    expect(bar(page, "D-AZZB", "ZZ413")).not_to_contain_text("+25")
    asked = small.solved(case_id)["asked"]
    assert (asked.get("plan"), [leg["leg"] for leg in asked["finish"]]) == (None, [OUT])


def test_a_colleagues_plan_is_not_finished_from_ones_own_changes(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(what_if(page)).to_contain_text("Legal")
    expect(button(page, "Let the solver finish it")).to_be_visible()
    theirs = [{"leg": OUT, "tail": "D-AZZB"}]
    small.call(f"cases/{case_id}/revise", {"what_if": {"plan": theirs}})
    expect(page.get_by_label("Revision", exact=True)).to_contain_text("3 of 3")
    button(page, "Yours").click()
    expect(button(page, "Drop my plan")).to_be_visible()
    expect(button(page, "Let the solver finish it")).to_have_count(0)


def test_a_check_that_a_colleague_has_overtaken_is_refused_and_can_be_sent_again(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    case_id = open_case(visit, small, GROUNDING)
    held = Held(page, "**/revise", times=1)
    with page.expect_request("**/revise"):
        drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(button(page, "Approve A")).to_be_disabled()
    small.call(f"cases/{case_id}/reject", {"reason": "Too dear"})
    held.release()
    expect(page.get_by_text("your what-if was not taken")).to_be_visible()
    expect(page.get_by_text("Too dear")).to_be_visible()
    assert small.solved(case_id)["status"] == "rejected"
    button(page, "Check and price").click()
    expect(what_if(page)).to_contain_text("Legal")
    expect(page.get_by_text("your what-if was not taken")).to_have_count(0)


def test_a_typed_what_if_replaces_a_colleagues_only_when_sent_again(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    case_id = open_case(visit, small, GROUNDING)
    button(page, "What if").click()
    page.get_by_role("dialog").get_by_label("No cancel").fill("ZZ412")
    small.call(f"cases/{case_id}/revise", {"what_if": {"no_cancel": [BACK]}})
    button(page, "Solve").click()
    expect(page.get_by_label("Revision", exact=True)).to_contain_text("2 of 2")
    assert small.solved(case_id)["asked"] == {"no_cancel": [BACK]}
    button(page, "Solve the changed case with this").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert small.solved(case_id)["asked"] == {"no_cancel": [OUT]}


def test_a_check_that_was_due_on_leaving_waits_for_its_button(
    small: Served, visit: Visit, page: Page
) -> None:
    open_case(visit, small, GROUNDING)
    page.clock.set_fixed_time(datetime.now(UTC))
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(what_if(page)).to_contain_text("Checking")
    link(page, "Handover").click()
    expect(page.get_by_role("heading", name="Shift handover")).to_be_visible()
    page.go_back()
    expect(button(page, "Check and price")).to_be_visible()


def test_from_the_fiftieth_revision_a_check_waits_for_its_button(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = small.report(GROUNDING)["case_id"]
    for _ in range(49):
        small.call(f"cases/{case_id}/revise", {})
    small.solved(case_id)
    visit.open(small)
    expect(bar(page, "D-AZZB", "ZZ413")).to_be_visible()
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(what_if(page)).to_contain_text("50 of its 100")
    button(page, "Check and price").click()
    expect(what_if(page)).to_contain_text("Legal")


def test_a_draft_outlasts_a_failed_check_and_a_reload(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("503")
    open_case(visit, small, GROUNDING)
    page.route("**/revise", lambda route: route.fulfill(status=503, json={}), times=1)
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(page.get_by_text("Nothing has changed.")).to_be_visible()
    page.reload()
    expect(what_if(page)).to_contain_text("Not yet checked: ZZ413 flies at 14:55Z")
    button(page, "Check and price").click()
    expect(what_if(page)).to_contain_text("Legal")


def test_lock_holds_the_time_and_the_aircraft_on_screen(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "Lock").click()
    button(page, "What if").click()
    page.get_by_role("dialog").get_by_label("Lock", exact=True).fill("zz413")
    page.get_by_role("dialog").get_by_label("No cancel").fill("zz412/2026-12-14")
    button(page, "Solve").click()
    expect(page.get_by_label("Revision", exact=True)).to_be_visible()
    for flight, said in (
        ("ZZ412", "10:45Z with D-AZZB, no cancel"),
        ("ZZ413", "14:30Z with D-AZZB"),
    ):
        locked = re.compile(f"locked at {said}$")
        expect(bar(page, "D-AZZB", flight)).to_have_accessible_name(locked)
    options = small.solved(case_id)["options"]
    legs = [leg for option in options for leg in option["legs"]]
    assert {(leg["tail"], leg["delay_minutes"]) for leg in legs} == {("D-AZZB", 0)}


def test_an_approval_says_that_it_leaves_out_a_lock_that_is_only_drawn(
    small: Served, visit: Visit, page: Page
) -> None:
    open_case(visit, small, GROUNDING)
    button(page, "Waiting").click()
    bar(page, "D-AZZA", "ZZ412").click()
    button(page, "Lock").click()
    button(page, "Approve A").click()
    expect(page.get_by_role("dialog")).to_contain_text(
        "without your what-if: ZZ412 locked at 16:00Z"
    )


def test_with_no_estimate_a_plan_shows_its_end_and_ones_own_is_priced_for_every_end(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, "D-AZZA AOG at FRA, no estimate")
    end = f"{small.solved(case_id)['options'][0]['assumes_until'][11:16]}Z"
    expect(card(page, "Option A")).to_contain_text(re.compile(f"Assumes D-AZZA back by .*{end}"))
    row = page.locator('[data-row="D-AZZA"]')
    expect(row.locator(".outage")).to_have_attribute("title", re.compile(f"10:00Z to .*{end}$"))
    expect(row.locator(".doubt")).to_have_attribute("title", re.compile(f"still be out, .*{end}$"))
    drag(page, bar(page, "D-AZZB", "ZZ413"), "D-AZZB", minutes=25)
    expect(what_if(page)).to_contain_text("Your plan: EUR")
    expect(page.locator(".option.shown .price")).to_contain_text(re.compile("(than|same as) A"))


def test_a_slip_is_refused_at_its_box_and_leaves_the_case_as_it_was(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("422")
    case_id = open_case(visit, small, GROUNDING)
    dialog = page.get_by_role("dialog")
    button(page, "What if").click()
    # The console finds the first, and the service the second.
    for slip in ("ZZ421", "ZZ412/2026-21-14"):
        dialog.get_by_label("No swap").fill(slip)
        button(page, "Solve").click()
        expect(dialog.get_by_label("No swap")).to_have_accessible_description(re.compile(slip))
        expect(dialog.get_by_label("No swap")).to_be_focused()
    button(page, "Cancel").click()

    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "Change").click()
    dialog.get_by_label("Aircraft").fill("D-AZBB")
    button(page, "Put in my plan").click()
    expect(dialog.get_by_label("Aircraft")).to_have_attribute("aria-invalid", "true")
    dialog.get_by_label("Aircraft").fill("d-azza")
    # The draft is discarded before it is due to be checked.
    page.clock.set_fixed_time(datetime.now(UTC))
    button(page, "Put in my plan").click()
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_attribute("aria-selected", "true")
    button(page, "Discard").click()
    expect(card(page, "Option A")).to_have_class(re.compile("shown"))
    case = small.solved(case_id)
    assert (case["revision"], case["status"]) == (1, "awaiting_approval")


@pytest.mark.parametrize(
    "slip",
    [
        {"lock": ["ZZ421/2026-12-14"]},
        {"why_not": ["D-AZBB"]},
        {"plan": [{"leg": OUT, "tail": "D-AZBB"}]},
        {"finish": [{"leg": "ZZ100/2026-12-14"}]},
    ],
)
def test_the_service_refuses_a_slip(small: Served, slip: dict[str, Any]) -> None:
    case_id = small.report(GROUNDING)["case_id"]
    with pytest.raises(HTTPError) as refusal:
        small.call(f"cases/{case_id}/revise", {"what_if": slip})
    with refusal.value as answer:
        assert answer.code == 422
        assert f"what_if.{next(iter(slip))}[0]" in answer.read().decode()
    assert small.call(f"cases/{case_id}/approve", {"option": "A"})["status"] == "applied"


def test_a_lock_that_news_has_overtaken_is_left_out(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = open_case(visit, small, GROUNDING)
    asked = {"finish": [{"leg": BACK, "tail": "D-AZZB"}], "no_cancel": [OUT]}
    for news in ({"what_if": asked}, {"report": "ZZ413 cancelled"}):
        small.call(f"cases/{case_id}/revise", news)
        case = small.solved(case_id)
    assert (case["status"], case["asked"]) == ("awaiting_approval", {"no_cancel": [OUT]})
    page.reload()
    expect(page.get_by_text("Left out of the what-if").locator("..")).to_contain_text("ZZ413")


def test_an_empty_asm_says_why(small: Served, visit: Visit, page: Page) -> None:
    open_case(visit, small, "D-AZZB AOG until 11:00Z")
    link(page, "Actions").click()
    button(page.get_by_role("group", name="Export option A"), "ASM").click()
    expect(page.get_by_role("dialog")).to_contain_text("Option A changes no flight")
