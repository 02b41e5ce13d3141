"""The home screen: the operation as it is expected to go, kept up by itself."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, Response, expect

from harness import networks
from harness.console import Served
from harness.process import free_port
from harness.service import TOKEN, serving, shuttles
from harness.workspace import binaries
from visit import GROUNDING, PATIENCE_MS, Held, Visit, bar, button, card, link, screen

CLI = binaries() / "skymarshal"
RESTART = ["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE"]


def find(page: Page, name: str) -> None:
    page.keyboard.press("f")
    page.keyboard.type(f"{name}\n")


def row(page: Page, pane: str, flight: str) -> Locator:
    return card(page, pane).get_by_role("row", name=flight)


def today(folder: Path, now: datetime) -> Path:
    """T0 leaves this minute and T1 in two hours, and T2 is spare."""
    network = shuttles(folder, 3)
    lines = ["flight,origin,destination,departure,arrival,tail"]
    for flight, route, hours, tail in [
        ("ZZ1", "FRA,VIE", 0, "T0"),
        ("ZZ2", "VIE,FRA", 2.5, "T0"),
        ("ZZ3", "FRA,VIE", 2, "T1"),
        ("ZZ4", "VIE,FRA", 4.5, "T1"),
    ]:
        leaves, lands = (now + timedelta(hours=hours + block) for block in (0, 1.5))
        lines.append(f"{flight},{route},{leaves:%FT%RZ},{lands:%FT%RZ},{tail}")
    (network / "flights.csv").write_text("\n".join(lines))
    return network


def test_two_controllers_work_a_grounding_through_a_feed_and_a_restart(
    browser: Browser, tmp_path: Path
) -> None:
    now, port = datetime.now(UTC), str(free_port())
    service = Served(f"http://127.0.0.1:{port}", TOKEN)

    def at(minutes: int) -> datetime:
        return now + timedelta(minutes=minutes)

    def message(text: str) -> None:
        service.call("disruptions", {"id": text.split("/")[0], "report": f"MVT\n{text}"})

    data = ("--data", tmp_path / "data")
    with screen(browser, 1366, 768) as deciding, screen(browser, 1366, 768) as watching:
        deciding.expected = watching.expected = RESTART
        desk, wall = deciding.page, watching.page
        with serving(CLI, "--network", today(tmp_path / "network", now), *data, port=port):
            deciding.open_home(service)
            watching.open_home(service)
            expect(card(wall, "Broken or closed")).to_contain_text("Nothing is broken")

            find(desk, "t1")
            button(card(desk, "Aircraft T1"), "Report on T1").click()
            desk.keyboard.type("AOG for 5 hours, hydraulic leak\n")
            expect(card(desk, "Option A")).to_contain_text("T2")
            expect(card(wall, "Broken or closed")).to_contain_text(re.compile("T1 out.*To decide"))
            expect(row(wall, "Off schedule", "ZZ3")).to_contain_text(f"{at(120):%R}Z")
            expect(row(wall, "Off schedule", "ZZ3")).to_contain_text(re.compile(r"3 h.* late"))
            wall.get_by_label("Report a disruption").fill("ZZ4 cat")

        expect(wall.get_by_text("Trying again")).to_be_visible()
        expect(row(wall, "Off schedule", "ZZ3")).to_be_visible()
        with serving(CLI, *data, port=port):
            expect(wall.get_by_text("Trying again")).to_be_hidden()
            message(f"ZZ2/{at(150):%d}.T0.VIE\nED{at(160):%d%H%M}")
            expect(row(wall, "Off schedule", "ZZ2")).to_contain_text(f"{at(160):%R}Z10 min late")

            expect(desk.get_by_text("Trying again")).to_be_hidden()
            button(desk, "Approve A").click()
            desk.get_by_role("dialog").get_by_role("button", name="Approve").click()
            expect(row(wall, "Off schedule", "ZZ3")).to_be_hidden()
            expect(card(wall, "Broken or closed")).not_to_contain_text("To decide")
            expect(wall.locator('[data-row="T2"] .bar[data-leg^="ZZ3/"]')).to_be_visible()
            expect(wall.get_by_label("Report a disruption")).to_have_value("ZZ4 cat")

            wall.keyboard.press("Escape")
            find(wall, "zz3")
            expect(card(wall, "Why")).to_contain_text("gave it T2 in place of T1")
            find(wall, "zz1")
            # No message says so, and nothing is done on the page: the minute turns.
            expect(row(wall, "Its day", "ZZ1")).to_contain_text(
                "Departed by the clock", timeout=2 * PATIENCE_MS
            )
            assert not [url for url in watching.requested if "/v1/network?" in url]
            desk.goto("about:blank")
            wall.goto("about:blank")


def test_a_flight_a_tail_a_crew_member_and_a_booking_each_show_their_day_and_why(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("404")
    small.report(GROUNDING)
    visit.open_home(small)
    expect(row(page, "Off schedule", "ZZ412")).to_contain_text("10:45Z16:00Z5 h 15 late")

    find(page, "bzz413")
    expect(card(page, "Booking BZZ413")).to_contain_text(re.compile("Lisbon to.*5 h 05 late"))
    expect(card(page, "Why")).to_contain_text("It waits for D-AZZA, late in on ZZ412")
    link(page, "ZZ413").click()
    expect(page.get_by_role("group", name="Chosen flight")).to_contain_text("ZZ413")
    expect(bar(page, "D-AZZA", "ZZ413")).to_be_in_viewport()
    link(page, "A1").click()
    expect(card(page, "Crew A1")).to_contain_text("Captain, based at FRA")
    expect(card(page, "Its day").get_by_role("row")).to_have_count(5)
    find(page, "dazzb")
    expect(card(page, "Aircraft D-AZZB")).to_contain_text("Nothing has changed it")

    page.keyboard.press("f")
    page.keyboard.type("41")
    expect(page.get_by_role("option")).to_contain_text(["ZZ412", "ZZ413"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(card(page, "Flight ZZ413")).to_be_visible()
    page.reload()
    expect(card(page, "Flight ZZ413")).to_be_visible()
    page.keyboard.press("x")
    expect(card(page, "Off schedule")).to_be_visible()
    find(page, "nobody")
    expect(page.get_by_text("Nothing has a name")).to_be_visible()
    for address, why in [("booking/NONE", "no such booking"), ("flight/%zz", "no such flight")]:
        page.goto(f"{small.origin}/#/operation/{address}")
        expect(page.get_by_text(why)).to_be_visible()


def test_a_report_begun_from_the_chart_keeps_what_was_typed(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open_home(small)
    box = page.get_by_label("Report a disruption")
    bar(page, "D-AZZA", "ZZ412").click()
    button(page, "Report on D-AZZA").click()
    button(page, "Report on ZZ412").click()
    page.keyboard.type("delayed 20 minutes, ATC.")
    button(page, "Report on D-AZZA").click()
    expect(box).to_be_focused()
    expect(box).to_have_value("ZZ412 delayed 20 minutes, ATC.\nD-AZZA ")


def test_a_warning_follows_the_feed_and_opens_a_case(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open_home(small)
    expect(card(page, "Watch list")).to_contain_text(re.compile("ZZ413 Act by 12:15Z.*30 min to"))
    small.call("disruptions", {"id": "later", "report": "MVT\nZZ413/14.DAZZA.LIS\nED141440"})
    expect(card(page, "Watch list")).to_contain_text("20 min to spare")
    button(page, "Open a case about ZZ413").click()
    expect(page.get_by_role("dialog")).to_contain_text("This will be reported: ZZ413 delayed")
    button(page.get_by_role("dialog"), "Find options").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("ZZ413")


def test_another_days_flight_is_found_and_a_message_fetches_little(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    network = networks.sample(CLI, tmp_path / "network", "--aircraft", "60")
    service = serve("--network", network, "--now", "2026-12-14T08:20:00Z")

    def is_changes(response: Response) -> bool:
        return "/network/changes" in response.url

    with page.expect_response(is_changes) as first:
        visit.open_home(service)
    expect(card(page, "Off schedule")).to_contain_text("on time")
    with page.expect_response(is_changes) as second:
        service.call("disruptions", {"id": "landed", "report": "MVT\nZZ411/14.DAZZA.FRA\nAA/0815"})
    assert len(second.value.body()) < len(first.value.body()) / 10

    find(page, "zz412")
    expect(card(page, "Flight ZZ412")).to_be_visible()
    page.keyboard.press("f")
    page.keyboard.type("zz412")
    page.get_by_role("option", name="16 Dec").click()
    day = card(page, "Flight ZZ412 of 16 Dec")
    button(day, "Report on ZZ412").click()
    expect(page.get_by_label("Report a disruption")).to_have_value("ZZ412/2026-12-16/FRA ")


def test_find_waits_behind_no_slow_read_and_a_search_hides_nothing_that_it_finds(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open_home(small)
    page.get_by_label("Search the chart").fill("D-AZZB")
    page.keyboard.press("Escape")
    slow = [Held(page, f"**/v1/{path}?*", times=1) for path in ("watch", "network/changes")]
    small.call("disruptions", {"id": "later", "report": "MVT\nZZ413/14.DAZZA.LIS\nED141440"})
    for read in slow:
        read.wait()
    find(page, "zz412")
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_attribute("aria-selected", "true")
    for read in slow:
        read.release()
    button(page, "Close the details").click()
    expect(page.get_by_role("list", name="Key")).to_be_visible()


def test_now_comes_back_from_another_day(small: Served, visit: Visit, page: Page) -> None:
    visit.open_home(small)
    button(page, "Day after").click()
    expect(page.get_by_text("to 16 Dec")).to_be_visible()
    button(page, "Now").click()
    expect(page.locator(".now-label")).to_be_in_viewport()


def test_a_diversion_that_is_only_expected_is_nowhere_told_as_a_fact(
    serve: Callable[..., Served], visit: Visit, page: Page
) -> None:
    service = serve("--network", networks.SPARE_AIRCRAFT, "--now", "2026-12-14T12:00:00Z")
    service.report("LIS closed from 12:30Z to 22:00Z, fog")
    visit.open_home(service)
    expect(row(page, "Off schedule", "ZZ412")).to_contain_text("May divert")
    expect(page.locator(".facts")).to_contain_text("1 may divert")
    expect(bar(page, "D-AZZA", "ZZ412")).to_have_accessible_name(re.compile("may divert to"))
    bar(page, "D-AZZA", "ZZ412").click()
    expect(page.get_by_role("group", name="Chosen flight")).to_contain_text("May divert")
    link(page, "Handover").click()
    expect(row(page, "Flights off schedule", "ZZ412")).to_contain_text("May divert")


def test_every_time_is_in_utc_or_names_its_zone(small: Served, visit: Visit, page: Page) -> None:
    """The browser's own zone is India's."""
    visit.open_home(small)
    expect(page.get_by_role("banner")).to_contain_text("14 Dec 10:00 UTC")
    bar(page, "D-AZZA", "ZZ412").click()
    chosen = page.get_by_role("group", name="Chosen flight")
    expect(chosen).to_contain_text("10:45Z · 11:45 CET at FRA")
