"""A case from its report to its end, as a controller takes it."""

import re
import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from harness.console import Served
from harness.networks import SPARE_AIRCRAFT
from harness.workspace import ROOT
from visit import GROUNDING, Visit, bar, button, card, link, report


def only_case(service: Served) -> str:
    [case] = service.call("cases?state=all")["cases"]
    return str(case["case_id"])


def test_a_controller_reports_compares_approves_and_sees_the_chart_change(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    sample = serve()
    visit.open(sample)
    link(page, "Operation").click()
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_accessible_name(re.compile("09:15Z to 12:15Z$"))

    report(page, "ZZ412 delayed 150 minutes, ATC")
    expect(card(page, "If you wait")).to_contain_text("Illegal")
    case = sample.solved(only_case(sample))
    assert len(case["options"]) > 1
    tails = {}
    for option in case["options"]:
        name = f"Option {option['id']}"
        total = int(float(option["cost"]["total"]) + 0.5)
        expect(card(page, name)).to_contain_text(f"EUR {total:,}")
        button(page, name).click()
        [leg] = [leg for leg in option["legs"] if leg["leg"] == "ZZ412/2026-12-14/FRA"]
        expect(bar(page, leg["tail"], "ZZ412")).to_contain_text(f"+{leg['delay_minutes']}")
        tails[option["id"]] = leg["tail"]
    chosen = next(option for option, tail in tails.items() if tail != "D-AZZA")

    button(page, f"Option {chosen}").click()
    button(page, "Crew").click()
    expect(page.get_by_role("gridcell", name="newly assigned").first).to_be_visible()
    link(page, "Costs and passengers").click()
    expect(page.get_by_role("row", name="Total")).to_contain_text(f"{total:,}")
    link(page, "Agents").click()
    button(page, "If you wait").click()
    card(page, "Crew compliance").locator(".finding summary").first.click()
    expect(card(page, "Crew compliance").get_by_text("(EU) 965/2012").first).to_be_visible()

    button(page, f"Approve {chosen}").click()
    button(page, "Approve and apply").click()
    expect(page.get_by_text(f"Option {chosen} approved by local")).to_be_visible()
    link(page, "Send out the changes").click()
    with page.expect_download() as export:
        button(page.get_by_role("group", name=f"Export option {chosen}"), "ASM").click()
    assert "ZZ412" in export.value.path().read_text()
    link(page, "Audit trail").click()
    expect(page.get_by_role("row", name="Approved")).to_contain_text("local")
    link(page, "Operation").click()
    expect(bar(page, tails[chosen], "ZZ412")).to_contain_text("+150")
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_count(0)

    link(page, "Handover").click()
    page.get_by_label("Note for the next shift").fill("Call Lisbon")
    page.emulate_media(media="print")
    expect(page.get_by_label("Report a disruption")).to_be_hidden()
    for text in (f"Option {chosen} approved by local", "2 h 30 late", "Call Lisbon"):
        expect(page.get_by_role("main")).to_contain_text(text, use_inner_text=True)


def test_the_keyboard_alone_reports_reads_the_chart_and_approves(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    expect(page.get_by_text("No open cases")).to_be_visible()
    page.keyboard.press("r")
    page.keyboard.type(f"{GROUNDING}\n")
    expect(bar(page, "D-AZZB", "ZZ412")).to_be_visible()
    for key in ("g", "End", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Chosen flight")).to_contain_text("ZZ413")
    expect(bar(page, "D-AZZB", "ZZ412")).to_have_accessible_name(re.compile("10:45Z to 13:45Z"))

    for key in ("a", "Escape"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_have_count(0)
    for key in ("a", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Option A approved by local")).to_be_visible()
    assert small.call(f"cases/{only_case(small)}")["status"] == "applied"


def test_a_question_is_answered_and_news_revises_the_case(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    report(page, "D-AZZA AOG for a while")
    page.get_by_label("Your answer").fill("until 16:00Z")
    button(page, "Answer").click()
    expect(card(page, "Option A")).to_be_visible()

    button(page, "Add news").click()
    page.get_by_label("What has changed").fill("D-AZZA AOG until 18:00Z")
    button(page, "Revise").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("18:00Z")
    page.get_by_label("Revision").select_option("2")
    expect(page.get_by_role("heading", level=1)).to_contain_text("16:00Z")
    expect(button(page, "Approve A")).to_have_count(0)


def test_a_question_is_answered_by_a_choice(small: Served, visit: Visit, page: Page) -> None:
    visit.open(small)
    report(page, "D-AZZA AOG for a while")
    button(page, "rest of the day").click()
    expect(card(page, "Option A")).to_be_visible()


def test_a_ban_and_a_plan_of_ones_own_are_set_from_the_chart(
    small: Served, visit: Visit, page: Page
) -> None:
    small.report(GROUNDING)
    visit.open(small)
    bar(page, "D-AZZB", "ZZ413").click()
    button(page, "Change").click()
    page.get_by_label("Minutes late").fill("20")
    button(page, "Put in my plan").click()
    expect(bar(page, "D-AZZB", "ZZ413")).to_contain_text("+20")
    expect(card(page, "Your plan")).to_contain_text("Legal")
    bar(page, "D-AZZB", "ZZ412").click()
    button(page, "No swap").click()
    button(page, "Solve with this").click()

    expect(card(page, "Your plan")).to_contain_text("Breaks the what-if")
    button(page, "Option A").click()
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_accessible_name(re.compile("constrained"))
    button(page, "What if").click()
    page.get_by_role("dialog").get_by_label("No swap").fill("")
    button(page, "Solve").click()
    expect(bar(page, "D-AZZB", "ZZ412")).to_be_visible()


def test_consent_is_asked_for_and_recorded(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    network = ROOT / "tests" / "scenarios" / "far117-extension"
    service = serve("--network", network, "--now", "2026-12-14T23:00:00Z")
    service.report("ZZ2 delayed 166 minutes, ATC")
    visit.open(service)
    expect(card(page, "Option B")).to_contain_text("Needs the consent of the captain")
    button(page, "Approve B").click()
    button(page, "Approve and apply").click()
    expect(page.get_by_label("Consent given by")).to_be_focused()
    page.keyboard.type("A1 and the dispatcher\n")
    expect(page.get_by_text("with the consent of A1 and the dispatcher")).to_be_visible()


def test_a_plan_that_no_longer_holds_is_refused_and_solved_again(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    button(page, "Approve A").click()
    small.report("D-AZZB AOG until 20:00Z")
    button(page, "Approve and apply").click()
    # The sweep may have solved it again meanwhile.
    alert = page.get_by_role("dialog").get_by_role("alert")
    expect(alert).to_contain_text(re.compile("D-AZZB|overtaken"))
    button(page.get_by_role("dialog"), "Solve again").click()
    expect(page.get_by_text("Also plans around")).to_be_visible()
    assert small.solved(case_id)["revision"] in (2, 3)


def test_an_option_that_was_replaced_behind_the_dialog_is_not_approved(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("409")
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    button(page, "Approve A").click()
    small.call(f"cases/{case_id}/revise", {"what_if": {"no_swap": ["all"]}})
    small.solved(case_id)
    button(page, "Approve and apply").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("revision")
    assert small.solved(case_id)["status"] == "awaiting_approval"


@pytest.mark.parametrize(
    ("control", "status"),
    [("Reject", "rejected"), ("Withdraw", "withdrawn"), ("Decided outside", "decided_outside")],
)
def test_a_case_is_closed_with_a_reason(
    small: Served, visit: Visit, page: Page, control: str, status: str
) -> None:
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    button(page, control).click()
    page.keyboard.type("The part has come\n")
    expect(page.get_by_role("main")).to_contain_text("The part has come")
    expect(page.get_by_role("list", name="Closed cases")).to_contain_text("D-AZZA")
    assert small.call(f"cases/{case_id}")["status"] == status


@pytest.mark.parametrize("control", ["Reject", "Withdraw", "Decided outside"])
def test_a_case_that_was_revised_behind_the_dialog_is_not_closed_unseen(
    small: Served, visit: Visit, page: Page, control: str
) -> None:
    visit.expected.append("409")
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    button(page, control).click()
    small.call(f"cases/{case_id}/revise", {"report": "D-AZZA AOG until 18:00Z"})
    small.solved(case_id)
    page.keyboard.type("The part has come\n")
    button(page, "Keep my words and look again").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("18:00Z")
    assert small.solved(case_id)["status"] == "awaiting_approval"
    button(page, control).click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_contain_text("The part has come")


@pytest.mark.parametrize("control", ["Undo", "End the disruption"])
def test_a_decision_that_was_replaced_behind_the_dialog_stands(
    small: Served, visit: Visit, page: Page, control: str
) -> None:
    visit.expected.append("409")
    case_id = small.report(GROUNDING)["case_id"]
    visit.open(small)
    button(page, "Approve A").click()
    button(page, "Approve and apply").click()
    button(page, control).click()
    page.get_by_label("Reason").fill("A slip")
    small.call(f"cases/{case_id}/undo", {"reason": "A colleague's"})
    revision = small.solved(case_id)["revision"]
    small.call(f"cases/{case_id}/approve", {"option": "A", "revision": revision})
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("has changed since")
    case = small.solved(case_id)
    assert (case["status"], case.get("ended")) == ("applied", None)


def test_the_likely_knock_on_stands_beside_the_plan(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    """Twenty aircraft came in late to Lisbon yesterday, and took an hour to turn."""
    network = shutil.copytree(SPARE_AIRCRAFT, tmp_path / "network")
    rows = ["tail,origin,destination,departure,arrival,actual_departure,actual_arrival"]
    day = {"FRA,LIS": "08:00 11:00 09:00 12:00", "LIS,FRA": "11:45 14:45 13:00 16:00"}
    for tail, (route, times) in product(range(20), day.items()):
        rows.append(",".join([f"T{tail}", route, *(f"2026-12-13T{t}:00Z" for t in times.split())]))
    (network / "history.csv").write_text("\n".join(rows))
    service = serve("--network", network, "--now", "2026-12-14T10:00:00Z")
    service.report("ZZ412 delayed 60 minutes, ATC")
    visit.open(service)
    expect(card(page, "If you wait")).to_contain_text(re.compile(r"Likely late\D*2 \(2 h 15\)"))
    button(page, "If you wait").click()
    bar(page, "D-AZZA", "ZZ413").click()
    expect(page.get_by_role("group", name="Chosen flight")).to_contain_text("25 min later")
