"""What requests took and cost: the monitoring page, and a case's effort."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, expect

from harness.console import Served
from visit import GROUNDING, MARKUP, SMALL, Visit, button, card, link, token_of, tokens_for

SLIGHT = "ZZ412 delayed 5 minutes, ATC"


def set_controls(page: Page, service: Served, controls: dict[str, Any]) -> None:
    headers = {"Authorization": f"Bearer {service.token}"}
    answer = page.request.put(f"{service.origin}/v1/controls", data=controls, headers=headers)
    assert answer.ok, answer.text()


def tile(page: Page, name: str) -> Locator:
    return page.get_by_role("group", name=name, exact=True)


def test_the_figures_follow_the_requests_and_the_keyboard_reads_a_day(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    expect(link(page, "Monitoring")).to_be_visible()
    page.keyboard.press("m")
    expect(page.get_by_text("No requests in this period")).to_be_visible()
    expect(card(page, "Budgets")).to_contain_text("USD 0 of USD 10.00")

    set_controls(page, small, {"targets": {"recovery": [1000, 0.001, 1000]}})
    small.report(SLIGHT)
    case = small.report(GROUNDING)
    small.call(f"cases/{case['case_id']}/approve", {"option": "A"})
    button(page, "30 days").click()
    expect(tile(page, "First option approved")).to_contain_text("100%1 of 1")
    expect(tile(page, "Missed targets")).to_contain_text("50%1 of 2: over 1%")
    expect(card(page, "By tier").get_by_role("row")).to_contain_text(
        ["Started in", "Recovery, tier 1", "Recovery, tier 2"]
    )
    agent = card(page, "By agent").get_by_role("row", name="Crew compliance")
    expect(agent.get_by_role("cell").nth(1)).to_have_text("2")

    days = card(page, "Requests by day").get_by_role("img")
    expect(days).to_have_count(30)
    days.last.focus()
    expect(page.get_by_text(": 2 (Tier 1: 1, Tier 2: 1, Tier 3: 0)")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(days.nth(28)).to_be_focused()
    expect(days.nth(28).get_by_text(": 0 (")).to_be_visible()


def test_only_a_question_that_was_asked_before_is_a_cache_hit(
    small: Served, visit: Visit, page: Page
) -> None:
    words = "Is the delay for compensation measured at departure or at arrival?"
    first, again = (small.call("questions", {"question": words}) for _ in range(2))
    # The front door searched once already, to learn where the question belongs.
    events = small.call(f"questions/{first['question_id']}/audit")["events"]
    assert [e["details"]["by"] for e in events if e["kind"] == "routed"] == ["search"]
    assert [answer["effort"]["cache"] for answer in (first, again)] == ["miss", "hit"]
    assert small.call("cache/warm", {"questions": ["meal vouchers"] * 3})["already_cached"] == 2
    visit.open(small)
    link(page, "Monitoring").click()
    expect(tile(page, "Cache hits")).to_contain_text("1 of 3")


def test_a_case_says_why_its_tier_and_is_solved_in_the_next(
    small: Served, visit: Visit, page: Page
) -> None:
    event = {"id": "limited", "report": GROUNDING, "routing": {"min_accuracy": 1}}
    case = small.solved(small.call("disruptions", event)["case_id"])
    route = case["effort"]["route"]
    visit.open(small)
    expect(page.locator(".notices")).to_contain_text(route["unmet"])
    link(page, "Effort").click()
    expect(page.get_by_role("heading", name="Why tier 2")).to_be_visible()
    expect(page.get_by_text(route["classification"]["reasons"][0])).to_be_visible()
    stages = page.get_by_role("figure", name="Time by stage").get_by_role("listitem")
    expect(stages).to_contain_text([s["name"] for s in case["effort"]["stages"]], ignore_case=True)

    button(page, "Solve in the next tier").click()
    expect(page.get_by_role("heading", name="Why tier 3")).to_be_visible()
    expect(page.get_by_text("It was asked for, so it went from tier 2 to 3")).to_be_visible()
    expect(button(page, "Approve A")).to_be_visible()
    expect(button(page, "Solve in the next tier")).to_have_count(0)


def test_spend_is_shown_against_its_budget_and_a_spent_one_is_named_on_the_case(
    scripted: dict[str, str], serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    service = serve(*SMALL, "--models", "bedrock", env=scripted)
    first = service.report(GROUNDING)
    spent = first["effort"]["micro_dollars"] / 1e6
    assert 0.001 <= spent < 0.1
    service.call(f"cases/{first['case_id']}/withdraw", {"reason": "A drill"})
    set_controls(page, service, {"budgets": {"user_day": spent}})
    service.report(GROUNDING)
    visit.open(service)
    expect(page.locator(".notices")).to_contain_text("a budget had no room")
    expect(button(page, "Approve A")).to_be_visible()

    link(page, "Monitoring").click()
    dollars = f"USD {spent:.2g}"
    expect(page.get_by_text(f"You, today: {dollars} of {dollars} is spent")).to_be_visible()
    expect(page.get_by_role("listitem", name="You, today")).to_contain_text("Alert")
    expect(page.get_by_role("listitem", name="Everyone, today")).not_to_contain_text("Alert")
    expect(card(page, "Model cost by day").get_by_role("img").last).to_contain_text(dollars)
    expect(card(page, "Where a cheaper tier would have done")).to_contain_text(
        f"1 request cost {dollars}"
    )


def test_only_an_admin_promotes_and_only_once_there_is_a_winner(
    scripted: dict[str, str], serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    tokens = tokens_for(tmp_path, "controller")
    service = serve(*SMALL, "--models", "bedrock", "--tokens", tokens, env=scripted)
    sides = {"control": {"prefer": "accuracy"}, "challenger": {"prefer": "cost"}}
    experiment = {"name": MARKUP, "kind": "recovery", "metric": "cost", "sample_size": 30, **sides}
    set_controls(page, service, {"experiment": experiment})
    visit.open(service)
    link(page, "Monitoring").click()
    shown = card(page, "Experiment")
    expect(shown).to_contain_text(MARKUP)
    expect(shown).to_contain_text("Each variant needs 30 outcomes")
    expect(shown.get_by_role("button")).to_have_count(0)

    while (trial := service.call("stats")["experiment"])["p_value"] is None:
        case_id = service.report(GROUNDING)["case_id"]
        service.call(f"cases/{case_id}/withdraw", {"reason": "A drill"})
    visit.open(service, service.link(token_of("controller")))
    expect(page.locator(".user")).to_contain_text("controller")
    link(page, "Monitoring").click()
    expect(shown).to_contain_text(trial["verdict"])
    expect(shown.get_by_role("listitem")).to_contain_text(["Control", "Challenger", "USD \u2212"])
    expect(page.get_by_role("main").get_by_role("button", name="Promote")).to_have_count(0)
    expect(button(page, "Clear by pattern")).to_have_count(0)

    visit.open(service)
    expect(page.locator(".user")).to_contain_text("admin")
    link(page, "Monitoring").click()
    button(page, "Promote the challenger").click()
    button(page, "Promote").click()
    expect(shown).to_contain_text("None is running")
    assert service.call("controls")["routing"]["prefer"] == "cost"


def test_figures_that_cannot_be_read_are_said_to_be_missing_until_they_can(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("503")
    down = {"detail": "The table did not answer."}
    page.route("**/v1/stats*", lambda route: route.fulfill(status=503, json=down))
    visit.open(small)
    link(page, "Monitoring").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("out of reach")
    page.unroute_all()
    expect(card(page, "Budgets")).to_be_visible()
    expect(page.get_by_text("out of reach")).to_have_count(0)
