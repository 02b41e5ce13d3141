"""On every page, text stays text, polling keeps out of the way, and size is no matter."""

import re
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import Page, Route, expect

from harness import networks
from harness.console import Served
from harness.workspace import ROOT, binaries
from visit import GROUNDING, MARKUP, Held, Visit, bar, button, card, link, report


def test_markup_in_a_report_a_remark_or_a_reason_shows_as_text(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    network = shutil.copytree(networks.SPARE_AIRCRAFT, tmp_path / "network")
    heading, *fleet = (network / "aircraft.csv").read_text().splitlines()
    lines = [f"{heading},remarks", *(f"{aircraft},{MARKUP}" for aircraft in fleet)]
    (network / "aircraft.csv").write_text("\n".join(lines))
    service = serve("--network", network, "--now", "2026-12-14T10:00:00Z")
    visit.open(service)

    def shows_as_text(selector: str) -> None:
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        expect(page.locator("em, img[src=x]")).to_have_count(0)

    report(page, MARKUP)
    expect(page.get_by_label("Your answer")).to_be_visible()
    shows_as_text("h1")
    shows_as_text(".inbox")
    report(page, GROUNDING)
    expect(card(page, "Option A")).to_contain_text(f"Unread remark on D-AZZB: {MARKUP}")
    bar(page, "D-AZZB", "ZZ412").click()
    shows_as_text(".chart")
    button(page, "Reject").click()
    page.keyboard.type(f"{MARKUP}\n")
    shows_as_text(".notices")
    for name in ("Audit trail", "Handover"):
        link(page, name).click()
        shows_as_text("main table:has-text('onerror')")


def test_every_file_is_served_under_a_policy_that_refuses_markup(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("TrustedHTML")
    visit.open(small)
    folder = ROOT / "functions" / "api" / "console"
    answers = [page.request.get(url) for url in visit.requested if "/v1/" not in url]
    assert all("default-src 'none'" in it.headers["content-security-policy"] for it in answers)
    served = "".join(answer.text() for answer in answers)
    for file in (file for kind in ("js", "css") for file in folder.rglob(f"*.{kind}")):
        first_line = file.read_text().splitlines()[0]
        assert first_line in served, f"list {file} in console/files.rs, and build again"
    write = "() => { try { document.body.innerHTML = '<p>' } catch (e) { return e.name } }"
    assert page.evaluate(write) == "TypeError"


def test_opening_takes_a_few_requests_and_its_files_are_then_kept(
    small: Served, visit: Visit, page: Page
) -> None:
    small.report(GROUNDING)
    visit.open(small)
    expect(card(page, "Option A")).to_be_visible()
    assert len({url for url in visit.requested if "/v1/" not in url}) <= 5
    page.reload()
    expect(card(page, "Option A")).to_be_visible()
    fetched = "performance.getEntriesByType('resource').filter((it) => it.transferSize > 0)"
    names = page.evaluate(f"{fetched}.map((it) => it.name)")
    assert [name for name in names if "/v1/" not in name] == [f"{small.origin}/console/config.json"]


def test_the_operation_is_asked_for_as_soon_as_the_user_is_known(
    small: Served, visit: Visit, page: Page
) -> None:
    held = Held(page, "**/v1/me")
    with page.expect_response("**/v1/pulse"):
        visit.open_home(small)
    held.release()
    expect(bar(page, "D-AZZA", "ZZ412")).to_be_visible()
    reads = [url.split("/v1/")[1].split("?")[0] for url in visit.requested if "/v1/" in url]
    assert [read for read in reads if read != "pulse"][:2] == ["me", "network/changes"]
    assert sum(url.endswith("config.json") for url in visit.requested) == 1


def test_a_request_that_the_gateway_turned_away_is_sent_again(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected += ["429", "500"]
    seen: set[str] = set()

    def throttle_once(route: Route) -> None:
        if (url := route.request.url) in seen:
            route.continue_()
        else:
            seen.add(url)
            headers = {"x-amzn-errortype": "InternalServerErrorException"}
            route.fulfill(status=429 if url.endswith("/me") else 500, headers=headers, body="{}")

    page.route(re.compile("/v1/|config.json"), throttle_once)
    visit.open(small)
    report(page, GROUNDING)
    expect(card(page, "Option A")).to_be_visible()
    assert len(small.call("cases")["cases"]) == 1


def test_new_cases_and_an_outage_take_neither_the_focus_nor_what_is_typed(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("ERR_INTERNET_DISCONNECTED")
    small.report("D-AZZB AOG for a while")
    visit.open(small)
    answer = page.get_by_label("Your answer")
    page.get_by_label("Report a disruption").fill("ZZ413 del")
    answer.fill("until 1")
    small.report(GROUNDING)
    inbox = page.get_by_role("list", name="Open cases").get_by_role("link")
    expect(inbox).to_have_count(2)
    by_deadline = [case["headline"] for case in small.call("cases?state=open")["cases"]]
    expect(inbox).to_contain_text(by_deadline)

    page.context.set_offline(True)
    expect(page.get_by_text("Trying again")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Trying again")).to_be_hidden()
    page.keyboard.type("6:00Z")
    expect(answer).to_have_value("until 16:00Z")
    expect(page.get_by_label("Report a disruption")).to_have_value("ZZ413 del")


def test_typing_on_in_a_box_that_a_colleague_has_taken_away_presses_no_shortcut(
    small: Served, visit: Visit, page: Page
) -> None:
    case_id = small.report("D-AZZA AOG for a while")["case_id"]
    visit.open(small)
    answer = page.get_by_label("Your answer")
    answer.click()
    held = Held(page, f"**/cases/{case_id}", times=1)
    small.call(f"cases/{case_id}/withdraw", {"reason": "A drill"})
    held.wait()
    # From here on, a slow machine cannot look like a typist's pause.
    page.clock.set_fixed_time(datetime.now(UTC))
    page.keyboard.type("rest of")
    held.release()
    expect(answer).to_have_count(0)
    address = page.url
    page.keyboard.type(" the")
    assert page.url == address
    page.keyboard.press("Escape")
    page.keyboard.press("h")
    expect(page.get_by_role("heading", name="Shift handover")).to_be_visible()


def test_the_chart_of_700_aircraft_draws_only_the_rows_in_view(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    network = networks.sample(binaries() / "skymarshal", tmp_path / "big", "--aircraft", "700")
    last = max((network / "aircraft.csv").read_text().splitlines()[1:]).split(",")[0]
    visit.open_home(serve("--network", network, "--now", "2026-12-14T08:00:00Z"))
    expect(page.get_by_role("grid")).to_have_attribute("aria-rowcount", "700")
    page.get_by_role("grid").press("End")
    expect(page.get_by_role("rowheader", name=last)).to_be_in_viewport()
    assert page.get_by_role("row").count() < 40
    page.get_by_label("Search the chart").fill(last.lower())
    expect(page.get_by_role("rowheader")).to_contain_text([last])
    expect(page.get_by_role("row")).to_have_count(1)
