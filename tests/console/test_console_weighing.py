"""What a controller weighs before deciding, and the ways to decide less than all or to go back."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Locator, Page, expect

from harness.console import Served
from harness.networks import SPARE_AIRCRAFT
from harness.workspace import ROOT
from visit import GROUNDING, Visit, button, card, link

NO_ESTIMATE = "D-AZZA AOG at FRA, no estimate, next update 10:00Z"
RHINE = ("--network", ROOT / "tests" / "rhine" / "network", "--now", "2027-01-12T15:00:00Z")


@pytest.fixture
def three(serve: Callable[..., Served], tmp_path: Path) -> Served:
    """Three aircraft that each fly out and back at the same times, and one spare."""
    flights = ["flight,origin,destination,departure,arrival,tail"]
    bookings = ["booking_id,passengers,cabin,fare,legs"]
    for number, place in enumerate(("LIS", "MUC", "ZRH")):
        for leg, (route, out, back) in enumerate(
            [(f"FRA,{place}", 12, 14), (f"{place},FRA", 16, 18)]
        ):
            flight = f"ZZ{2 * number + leg + 1}"
            flights.append(f"{flight},{route},2026-12-14T{out}:00Z,2026-12-14T{back}:00Z,T{number}")
            bookings.append(f"B{flight},100,economy,150,{flight}/2026-12-14")
    fleet = ["tail,type,seats,min_turn_minutes,airport"]
    fleet += [f"{tail},A320,180,35,FRA" for tail in ("T0", "T1", "T2", "SPARE")]
    for name, rows in {"flights": flights, "aircraft": fleet, "bookings": bookings}.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(rows))
    shutil.copy(SPARE_AIRCRAFT / "airline.toml", tmp_path)
    return serve("--network", tmp_path, "--now", "2026-12-14T10:00:00Z")


def euros(amount: str) -> str:
    return f"{int(float(amount) + 0.5):,}"


def hour(time: str) -> str:
    return f"{time[11:16]}Z"


def notices(page: Page) -> Locator:
    return page.locator(".notices")


def plans_out(service: Served) -> list[Any]:
    return [entry["plan"] for entry in service.call("outbox")["plans"]]


def tail_of(service: Served, flight: str) -> str:
    legs = service.call("network?from=2026-12-14T00:00:00Z&until=2026-12-15T00:00:00Z")["legs"]
    return str(next(leg["tail"] for leg in legs if leg["leg"].startswith(f"{flight}/2026-12-14")))


def test_the_breach_comes_first_and_each_action_has_its_reason_and_its_place_in_time(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    sample = serve()
    case = sample.report("ZZ412 delayed 150 minutes, ATC")
    best = case["options"][0]
    visit.open(sample)
    breach = notices(page).locator(".notice").first
    expect(breach).to_contain_text("Waiting is illegal")
    breach.locator("summary").first.click()
    expect(breach.locator(".finding").first).to_contain_text("ORO.FTL")

    first, limit = hour(best["actions"][0]["by"]), hour(best["decide_by"])
    assert first < limit
    expect(card(page, "Option A")).to_contain_text(f"Decide by {limit}")
    expect(card(page, "Option A")).to_contain_text(f"Best by {first}")
    button(page, "Approve A").click()
    table = page.get_by_role("dialog").locator(".timetable")
    expect(table).to_contain_text(re.compile(f"Due sooner.*{first}.*Decide by {limit}"))
    expect(table.locator(".reason")).to_contain_text(
        [action["why"][:20] for action in best["actions"]]
    )


def test_an_office_is_asked_first_and_its_consent_opens_the_cheaper_option(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    rhine = serve(*RHINE)
    ask = rhine.report("RF301 delayed 2 hours, atc")["ask_first"]
    visit.open(rhine)
    expect(notices(page)).to_contain_text(f"Ask first. Ring {ask['who'][0]}")
    button(page, f"Show option {ask['option']}").click()
    page.keyboard.press("a")
    expect(page.get_by_role("dialog")).to_contain_text(f"Ask {ask['who'][0]} first")
    page.keyboard.type("The tower\n")
    expect(notices(page)).to_contain_text("with the consent of The tower")
    assert [plan["id"] for plan in plans_out(rhine)] == [ask["option"]]


def test_with_no_estimate_each_end_is_priced_and_what_cannot_wait_is_ticked(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    sample = serve()
    options = sample.report(NO_ESTIMATE)["options"]
    best = options[0]
    visit.open(sample)
    link(page, "Costs and passengers").click()
    for end in best["outcomes"]:
        name = f"Ends {hour(end['until'])} ({end['probability']:.0%})"
        expect(card(page, "Option A")).to_contain_text(f"{name}{euros(end['total'])}")
        expect(page.get_by_role("row", name=name)).to_contain_text(euros(end["total"]))
    inbox = page.get_by_role("list", name="Open cases")
    expect(inbox).to_contain_text(f"EUR {euros(best['expected_total'])}")

    staged = next(it for it in options if 0 < len(it["do_now"]) < len(it["actions"]))
    button(page, f"In part: approve some of option {staged['id']}").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("cannot wait for the update at 10:00Z")
    expect(dialog.get_by_text("Now", exact=True)).to_have_count(len(staged["do_now"]))
    expect(dialog.get_by_role("checkbox").first).to_be_checked()


def test_a_part_that_does_not_hold_alone_is_completed_and_then_approved(
    three: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("422")
    trade = {"ZZ1": "T1", "ZZ2": "T1", "ZZ3": "T0", "ZZ4": "T0"}
    plan = [{"leg": f"{flight}/2026-12-14", "tail": tail} for flight, tail in trade.items()]
    plan.append({"leg": "ZZ6/2026-12-14", "departure": "2026-12-14T16:20:00Z"})
    event = {"id": "own", "report": "ZZ6 delayed 20 minutes, ATC", "what_if": {"plan": plan}}
    case_id = three.solved(three.call("disruptions", event)["case_id"])["case_id"]
    visit.open(three)
    page.get_by_role("button", name=re.compile("^In part")).last.click()
    dialog = page.get_by_role("dialog")
    first, second, delay = (
        dialog.get_by_role("checkbox", name=name) for name in ("Fly ZZ1", "Fly ZZ3", "Delay ZZ6")
    )
    first.press("Space")
    expect(button(dialog, "Approve 1 action")).to_be_visible()
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("Nothing is approved yet")
    needed = dialog.get_by_role("listitem").filter(has_text="Needed")
    expect(needed).to_contain_text(re.compile("Fly ZZ3.*ZZ3 shares the rotation of T0 with ZZ[12]"))
    expect(second).to_be_checked()
    expect(delay).not_to_be_checked()
    assert plans_out(three) == []

    button(dialog, "Approve 2 actions").click()
    expect(notices(page)).to_contain_text(re.compile("Approved in part by local.*Fly ZZ1"))
    [part] = plans_out(three)
    assert {leg["leg"][:3]: leg["tail"] for leg in part["legs"]} == trade
    assert three.solved(case_id)["revision"] == 2


def test_a_part_says_when_passengers_tie_another_action_to_it(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    visit.expected.append("422")
    files = {
        "flights": [
            "flight,origin,destination,departure,arrival,tail",
            "ZZ1,FRA,LIS,2026-12-14T12:00Z,2026-12-14T14:00Z,T1",
            "ZZ2,FRA,LIS,2026-12-14T13:00Z,2026-12-14T15:00Z,T2",
        ],
        "aircraft": [
            "tail,type,seats,min_turn_minutes,airport",
            *(f"{tail},A320,180,35,FRA" for tail in ("T1", "T2")),
        ],
        "bookings": ["booking_id,passengers,cabin,fare,legs", "B1,9,economy,150,ZZ1/2026-12-14"],
    }
    for name, rows in files.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(rows))
    shutil.copy(SPARE_AIRCRAFT / "airline.toml", tmp_path)
    service = serve("--network", tmp_path, "--now", "2026-12-14T10:00:00Z")
    plan = [
        {"leg": "ZZ1/2026-12-14", "cancelled": True},
        {"leg": "ZZ2/2026-12-14", "delay_minutes": 20},
    ]
    event = {"id": "own", "report": "ZZ2 delayed 20 minutes, ATC", "what_if": {"plan": plan}}
    service.solved(service.call("disruptions", event)["case_id"])
    visit.open(service)
    page.get_by_role("button", name=re.compile("^In part")).last.click()
    page.get_by_role("checkbox", name="Cancel ZZ1").check()
    button(page, "Approve 1 action").click()
    needed = page.get_by_role("listitem").filter(has_text="Needed")
    expect(needed).to_contain_text("ZZ2 shares the rebooked passengers of B1 with ZZ1.")


def test_an_approved_plan_goes_to_the_outbox_and_so_does_its_undoing(
    small: Served, visit: Visit, page: Page
) -> None:
    best = small.report(GROUNDING)["options"][0]
    visit.open(small)
    button(page, "Approve A").click()
    button(page, "Approve and apply").click()
    expect(notices(page)).to_contain_text("Option A approved")
    assert [plan["legs"] for plan in plans_out(small)] == [best["legs"]]

    button(page, "Undo").click()
    expect(page.get_by_role("dialog")).to_contain_text(best["actions"][0]["text"])
    page.keyboard.type("Wrong case\n")
    expect(notices(page)).to_contain_text(re.compile("undone by local.*Wrong case"))
    expect(button(page, "Approve A")).to_be_visible()
    expect(button(page, "Undo")).to_have_count(0)
    assert {leg["tail"] for leg in plans_out(small)[1]["legs"]} == {"D-AZZA"}
    assert tail_of(small, "ZZ412") == "D-AZZA"

    link(page, "Audit trail").click()
    what = page.locator(".trail tbody td:nth-child(5)")
    expect(what).to_have_text(["Reported", "Approved", "Undone"])
    page.get_by_label("Search the trail").fill("wrong case")
    expect(what).to_have_text(["Undone"])
    page.get_by_label("Search the trail").fill("")
    page.get_by_role("button", name=re.compile(r"^Agents \(")).click()
    expect(what.filter(has_text="Findings").first).to_be_visible()
    expect(what.filter(has_text="Approved")).to_have_count(0)


def test_a_revision_says_what_changed(small: Served, visit: Visit, page: Page) -> None:
    first = small.report("ZZ412 delayed 30 minutes, ATC")
    visit.open(small)
    button(page, "Add news").click()
    page.keyboard.type("ZZ412 delayed 50 minutes, ATC\n")
    expect(notices(page)).to_contain_text("The first option changes on 2 flights")
    link(page, "See what changed").click()
    changes = card(page, "What changed")
    totals = [
        euros(case["options"][0]["cost"]["total"])
        for case in (first, small.solved(first["case_id"]))
    ]
    expect(changes.get_by_role("row", name="Price").get_by_role("cell")).to_contain_text(totals)
    expect(changes.get_by_role("row", name="News")).to_contain_text(re.compile("30 min.*50 min"))
    expect(changes.get_by_role("row", name=re.compile("^ZZ412"))).to_contain_text(
        re.compile("11:15Z.*11:35Z")
    )


def test_two_cases_that_want_one_spare_are_solved_together_and_keep_their_names(
    three: Served, visit: Visit, page: Page
) -> None:
    earlier = three.report("T0 AOG until 20:00Z")
    later = three.report("T1 AOG until 20:00Z")
    visit.open(three)
    page.goto(f"{three.origin}/#/cases/{later['case_id']}")
    expect(notices(page)).to_contain_text("Another case wants SPARE too: T0")
    button(page, "Solve together").click()
    expect(page.get_by_role("checkbox", name="T0")).to_be_checked()
    button(page, "Solve as one case").click()
    expect(notices(page)).to_contain_text("Also deals with T0")
    expect(button(page, "Approve A")).to_be_visible()
    assert three.call(f"cases/{earlier['case_id']}")["status"] == "superseded"

    notices(page).get_by_role("link", name="T0").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("T0 out of service")
    expect(notices(page)).to_contain_text("It has become part of T1")
    expect(page.get_by_role("list", name="Closed cases")).to_contain_text("T0")
    expect(button(page, "Approve A")).to_have_count(0)


def test_ending_a_disruption_says_what_it_will_do_and_what_it_did(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = small.report(GROUNDING)["case_id"]
    small.call(f"cases/{case_id}/approve", {"option": "A"})
    visit.open(small)
    page.goto(f"{small.origin}/#/cases/{case_id}")
    button(page, "End the disruption").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(["D-AZZA out of"])
    page.keyboard.type("Released early\n")
    expect(notices(page)).to_contain_text(re.compile("Disruption ended by local.*Released early"))
    expect(button(page, "End the disruption")).to_have_count(0)
    assert small.call("disruptions")["disruptions"] == []
    assert tail_of(small, "ZZ412") == "D-AZZB"

    button(page, "Undo").click()
    page.keyboard.type("It can fly its own day\n")
    expect(page.locator(".case-head")).to_contain_text(re.compile("No action|Withdrawn"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("D-AZZA")
    assert tail_of(small, "ZZ412") == "D-AZZA"
