"""The chart draws the plan that is listed beside it, and the day as it is expected to go."""

import csv
import json
import random
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Page, expect

from harness import networks
from harness.console import Served, served
from harness.workspace import binaries
from visit import Visit, bar, button, card, link

NOW = "2026-12-14T08:20:00Z"
DRAWN = Path(__file__).with_name("drawn.mjs")


def minute(time: str) -> int:
    return int(datetime.fromisoformat(time).timestamp()) // 60


def after(time: str, minutes: int) -> str:
    return (datetime.fromisoformat(time) + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%MZ")


def draw(timeline: Any, plans: list[Any]) -> Any:
    """The bars of each plan. No plan is the operation itself."""
    scenes = json.dumps([{"timeline": timeline, "plan": plan} for plan in plans])
    command = ["node", "--experimental-detect-module", "--no-warnings", str(DRAWN)]
    return json.loads(subprocess.check_output(command, input=scenes, text=True))


def trouble(kind: str, network: Any, chance: random.Random) -> dict[str, Any]:
    soon = [leg for leg in network["legs"] if leg["state"] == "scheduled"][:20]
    leg = chance.choice(soon)
    period = {"from": NOW, "until": after(leg["departure"], chance.randrange(90, 400, 10))}
    if kind == "diversion":
        leg = chance.choice([leg for leg in network["legs"] if leg["state"] == "departed"])
    others = sorted(set(network["zones"]) - {leg["origin"], leg["destination"]})
    aboard = [duty["crew_id"] for duty in network["duties"] if leg["leg"] in duty["legs"]]
    particulars: dict[str, dict[str, Any]] = {
        "delay": {"leg": leg["leg"], "minutes": chance.randrange(60, 300, 5)},
        "cancellation": {"leg": leg["leg"]},
        "aircraft_out": {"tail": leg["tail"], **period},
        "crew_out": {"crew_id": chance.choice(aboard), **period},
        "airport": {"airport": leg["origin"], **period},
        "diversion": {
            "leg": leg["leg"],
            "airport": chance.choice(others),
            "arrival": after(leg["arrival"], 20),
        },
    }
    return {"kind": kind, "cause": "technical", **particulars[kind]}


def marked(bars: list[Any], mark: str) -> set[str]:
    return {bar["leg"] for bar in bars if mark in bar["marks"]}


def check_against_legs(timeline: Any, plan: Any, drawing: Any) -> None:
    bars = {bar["leg"]: bar for bar in drawing["aircraft"]}
    legs = {leg["leg"]: leg for leg in timeline["legs"] + plan["legs"]}
    assert (bars.keys(), len(drawing["aircraft"])) == (legs.keys(), len(legs))
    for name, leg in legs.items():
        drawn = bars[name]
        assert ("cancelled" in drawn["marks"]) == leg["cancelled"], name
        if not leg["cancelled"]:
            listed = leg["tail"], minute(leg["departure"]), minute(leg["arrival"])
            assert (drawn["row"], drawn["start"], drawn["end"]) == listed, name
            late = re.search(r"\+(\d+)$", drawn["text"])
            assert int(late[1] if late else 0) == max(leg.get("delay_minutes", 0), 0), name
    for leg in plan["legs"]:
        seats = [bar for bar in drawing["crew"] if bar["leg"] == leg["leg"]]
        drawn = {bar["row"]: "rides" in bar["marks"] for bar in seats}
        listed_seats = dict.fromkeys(leg["crew"], False) | dict.fromkeys(leg["positioning"], True)
        assert leg["cancelled"] or drawn == listed_seats, leg["leg"]
        is_diverted = f"→{leg['destination']}" in bars[leg["leg"]]["text"]
        assert is_diverted == (leg["kind"] == "diverted"), leg["leg"]


def check_against_actions(plan: Any, drawing: Any) -> None:
    bars = drawing["aircraft"]
    swapped = set()
    for action in plan["actions"]:
        legs = set(action.get("legs", []))
        if swap := re.match(r"Fly .* with (\S+) instead of", action["text"]):
            assert {bar["row"] for bar in bars if bar["leg"] in legs} == {swap[1]}, action
            swapped |= legs
        for verb, mark in (("Delay ", "late"), ("Cancel ", "cancelled")):
            assert not action["text"].startswith(verb) or legs <= marked(bars, mark), action
    assert marked(bars, "joined") == swapped


def course(drawing: Any, legs: set[str]) -> set[tuple[Any, ...]]:
    bars = [bar for bar in drawing["aircraft"] + drawing["crew"] if bar["leg"] in legs]
    return {(bar["leg"], bar["row"], bar["start"], "rides" in bar["marks"]) for bar in bars}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_chart_and_the_list_agree_on_generated_plans(seed: int, tmp_path: Path) -> None:
    """Each trouble is approved, so later ones meet earlier decisions."""
    cli, chance = binaries() / "skymarshal", random.Random(seed)
    folder = networks.sample(cli, tmp_path, "--aircraft", "8", "--seed", str(seed))
    kinds = ["delay", "cancellation", "aircraft_out", "crew_out", "airport"]
    seen: Counter[str] = Counter()
    with served(cli, "--network", folder, "--now", NOW, "--time-limit", "0.3") as service:
        for kind in ["diversion", *chance.sample(kinds, len(kinds))]:
            event = {"id": kind, "disruptions": [trouble(kind, service.call("network"), chance)]}
            case = service.solved(service.call("disruptions", event)["case_id"])
            if not case.get("baseline"):
                continue
            path, plans = f"cases/{case['case_id']}", [case["baseline"], *case["options"]]
            timeline = service.call(f"{path}/network")
            drawings = draw(timeline, plans)
            for plan, drawing in zip(plans, drawings, strict=True):
                check_against_legs(timeline, plan, drawing)
                bars = drawing["aircraft"] + drawing["crew"]
                seen.update(mark for bar in bars for mark in bar["marks"])
            for plan, drawing in zip(plans[1:], drawings[1:], strict=True):
                check_against_actions(plan, drawing)
            if not case["options"]:
                service.call(f"{path}/withdraw", {"reason": "Nothing to approve"})
                continue
            # The clock stands still and nothing else has happened, so any refusal is a fault.
            approval = {"option": "A", "revision": case["revision"], "consent_by": "Everyone"}
            service.call(f"{path}/approve", approval)
            [live] = draw(service.call("network"), [None])
            flown = {leg["leg"] for leg in plans[1]["legs"] if not leg["cancelled"]}
            flown -= {leg["leg"] for leg in plans[1]["legs"] if leg["kind"] == "ferry"}
            assert course(live, flown) == course(drawings[1], flown)
            seen["approved"] += 1
    assert all(seen[mark] for mark in ("late", "joined", "cancelled", "diverted", "approved")), seen


def test_the_operation_shows_expected_times_before_anything_is_decided(
    small: Served, visit: Visit, page: Page
) -> None:
    small.report("ZZ412 delayed 60 minutes, ATC")
    visit.open(small)
    link(page, "Operation").click()
    for flight, said in (("ZZ412", "11:45Z to 14:45Z, 1 h late"), ("ZZ413", "50 min late")):
        expect(bar(page, "D-AZZA", flight)).to_have_accessible_name(re.compile(said))
    expect(page.locator('.ghost[title^="ZZ412 was scheduled here at 10:45Z"]')).to_be_visible()
    expect(page.locator(".now-label")).to_have_text("10:00Z")


def test_the_operation_marks_an_approved_swap_until_it_is_undone(
    small: Served, visit: Visit, page: Page
) -> None:
    path = f"cases/{small.report('D-AZZA AOG until 16:00Z')['case_id']}"
    small.call(f"{path}/approve", {"option": "A"})
    visit.open_home(small)
    expect(bar(page, "D-AZZB", "ZZ412")).to_have_accessible_name(re.compile("swapped from D-AZZA"))
    expect(page.locator('[data-row="D-AZZA"] .ghost').first).to_have_text("412→D-AZZB")
    small.call(f"{path}/undo", {"reason": "A slip"})
    expect(bar(page, "D-AZZA", "ZZ412")).not_to_have_accessible_name(re.compile("swapped"))


def test_on_a_laptop_a_cases_chart_is_whole_on_the_first_screen(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    sample = serve("--time-limit", "0.5")
    sample.report("D-AZZA AOG at FRA, no estimate, next update 10:00Z")
    page.set_viewport_size({"width": 1366, "height": 768})
    visit.open(sample)
    expect(button(page, "Approve A")).to_be_in_viewport(ratio=1)
    expect(card(page, "Chart")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("rowheader").nth(4)).to_be_in_viewport(ratio=1)
    button(page, "Options in full").click()
    expect(card(page, "Option A").get_by_text("The price is the mean of")).to_be_visible()


def test_a_diversion_ends_at_its_alternate_and_an_outage_with_no_end_is_drawn(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    service = serve("--network", networks.SPARE_AIRCRAFT, "--now", "2026-12-14T12:00:00Z")
    case = service.report("ZZ412 diverting to OPO, landing 13:10Z. D-AZZB AOG, no estimate")
    visit.open(service)
    page.goto(f"{service.origin}/#/cases/{case['case_id']}")
    diverted = re.compile("FRA to LIS, diverted to OPO, 10:45Z to 13:10Z")
    expect(page.get_by_role("gridcell", name=diverted)).to_contain_text("→OPO")
    expect(page.get_by_role("gridcell", name="ZZ412 OPO to LIS")).to_contain_text("onward")
    expect(page.locator('[data-row="D-AZZB"] .doubt')).to_contain_text("No estimate")
    link(page, "Operation").click()
    expect(page.locator('[data-row="D-AZZB"] .outage')).to_contain_text("no estimate")
    expect(page.get_by_role("gridcell", name="ZZ412 OPO to LIS")).to_have_count(0)
    expect(page.get_by_role("gridcell", name=diverted)).to_be_visible()


def test_a_member_who_is_rostered_to_position_is_drawn_as_a_passenger(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    network = shutil.copytree(networks.SPARE_AIRCRAFT, tmp_path / "network")
    for name in ("crew.csv", "duties.csv"):
        rows = list(csv.DictReader((network / name).read_text().splitlines()))
        rider = {**rows[0], "crew_id": "RIDER"}
        if name == "duties.csv":
            rider = next(row for row in rows if "ZZ412" in row["legs"]) | {"crew_id": "RIDER"}
            rider["positioning"] = rider["legs"]
        with (network / name).open("w") as file:
            writer = csv.DictWriter(file, list(rider))
            writer.writeheader()
            writer.writerows([*rows, rider])
    service = serve("--network", network, "--now", "2026-12-14T10:00:00Z")
    visit.open(service)
    link(page, "Operation").click()
    button(page, "Crew").click()
    expect(bar(page, "RIDER", "ZZ412")).to_have_accessible_name(re.compile("as a passenger"))
    bar(page, "RIDER", "ZZ412").click()
    expect(page.get_by_role("group", name="Chosen flight")).to_contain_text("PositioningRIDER")


def test_a_case_that_takes_a_plan_back_is_drawn_without_that_plan(small: Served) -> None:
    first = small.report("D-AZZA AOG until 16:00Z")
    small.call(f"cases/{first['case_id']}/approve", {"option": "A"})
    case = small.report("D-AZZA AOG until 10:05Z")
    timeline = small.call(f"cases/{case['case_id']}/network")
    [drawing] = draw(timeline, case["options"][:1])
    small.call(f"cases/{case['case_id']}/approve", {"option": "A", "revision": case["revision"]})
    [live] = draw(small.call("network"), [None])
    legs = {leg["leg"] for leg in timeline["legs"]}
    assert {leg["tail"] for leg in timeline["legs"]} == {"D-AZZA"}
    assert course(drawing, legs) == course(live, legs)
