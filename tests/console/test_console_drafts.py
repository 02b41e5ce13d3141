"""What is typed is kept for its writer alone, and not dropped without a word."""

from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect

from harness.console import Served
from visit import GROUNDING, SMALL, Visit, button, link, report, token_of, tokens_for

REPORT = "Report a disruption"
BOXES = {"Cases": REPORT, "Ask": "Your question", "Handover": "Note for the next shift"}


def test_each_box_outlasts_other_pages_and_a_reload_until_signing_out(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    for name, box in BOXES.items():
        link(page, name).click()
        page.get_by_label(box).fill(f"Quaxel in {name}")
    page.reload()
    for name, box in BOXES.items():
        link(page, name).click()
        expect(page.get_by_label(box)).to_have_value(f"Quaxel in {name}")
    button(page, "3 drafts").click()
    page.get_by_role("dialog").get_by_role("link", name="Question").click()
    expect(page.get_by_label("Your question")).to_be_visible()
    button(page, "3 drafts").click()
    page.get_by_role("listitem").filter(has_text="Quaxel in Ask").get_by_label("Discard").check()
    button(page, "Discard the ticked").click()
    expect(page.get_by_label("Your question")).to_have_value("")
    expect(button(page, "2 drafts")).to_be_visible()

    button(page, "Sign out").click()
    expect(page.get_by_role("dialog")).to_contain_text("Quaxel in Handover")
    button(page, "Discard and sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert "Quaxel" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_the_browser_asks_before_a_tab_with_a_draft_is_closed(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    page.get_by_label(REPORT).click()
    page.keyboard.type("ZZ412 del")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    expect(page.get_by_label(REPORT)).to_have_value("ZZ412 del")


def test_a_dialog_that_was_left_gives_its_words_back_until_they_are_sent(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    report(page, GROUNDING)
    for words, ending in [("A slip", "Discard"), ("Too dear", "Reject")]:
        button(page, "Reject").click()
        page.keyboard.type(words)
        page.keyboard.press("Escape")
        expect(button(page, "1 draft")).to_be_visible()
        button(page, "Reject").click()
        expect(page.get_by_label("Reason")).to_have_value(words)
        button(page.get_by_role("dialog"), ending).click()
        expect(button(page, "1 draft")).to_have_count(0)
        page.keyboard.press("Escape")
    expect(page.get_by_role("main")).to_contain_text("Too dear")


def test_the_answer_to_a_cases_question_outlasts_a_reload(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.open(small)
    report(page, "Something is wrong")
    page.get_by_label("Your answer").fill(GROUNDING)
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value(GROUNDING)
    button(page, "Answer").click()
    expect(button(page, "Approve A")).to_be_visible()
    expect(button(page, "1 draft")).to_have_count(0)


def test_a_lapsed_sign_in_keeps_the_drafts_for_the_same_user_and_no_other(
    serve: Callable[..., Served], visit: Visit, page: Page, tmp_path: Path
) -> None:
    visit.expected.append("401")
    service = serve(*SMALL, "--tokens", tokens_for(tmp_path, "controller"))
    visit.open(service)
    page.get_by_label(REPORT).fill("Quaxel is ill")
    for token, left in [(service.token, "Quaxel is ill"), (token_of("controller"), "")]:
        page.evaluate("sessionStorage.setItem('skymarshal.token', 'lapsed')")
        button(page, "Sign in").click()
        expect(page.get_by_role("dialog")).to_contain_text("The drafts of local are kept")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your sign-in has ended")).to_have_count(0)
        expect(page.get_by_label(REPORT)).to_have_value(left)
    assert "Quaxel" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
