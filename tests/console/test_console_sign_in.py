"""Tokens, roles and Cognito's hosted sign-in."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from harness.console import Served
from hosted_sign_in import CLIENT_ID, HostedSignIn, hosted_sign_in
from visit import GROUNDING, SMALL, Held, Visit, bar, button, token_of, tokens_for

NOTE = "Note for the next shift"
ENDED = "Your sign-in has ended"
DECISIONS = ["Approve A", "Reject", "Withdraw", "Decided outside", "Add news", "What if", "Lock"]


@pytest.mark.parametrize(
    ("role", "controls"),
    [("viewer", []), ("reporter", ["Find options"]), ("controller", ["Find options", *DECISIONS])],
)
def test_the_controls_follow_the_role(
    serve: Callable[..., Served], visit: Visit, tmp_path: Path, role: str, controls: list[str]
) -> None:
    page, service = visit.page, serve(*SMALL, "--tokens", tokens_for(tmp_path, role))
    service.report(GROUNDING)
    visit.open(service, service.link(token_of(role)))
    bar(page, "D-AZZB", "ZZ412").click()
    expect(page.get_by_role("group", name="Chosen flight")).to_be_visible()
    assert [name for name in ["Find options", *DECISIONS] if button(page, name).count()] == controls
    assert "token" not in page.url


def test_a_token_is_asked_for_and_kept_until_signing_out(
    small: Served, visit: Visit, page: Page
) -> None:
    visit.expected.append("401")
    visit.open(small, small.origin)
    page.get_by_label("Token").fill("wrong")
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("token")
    page.get_by_label("Token").fill(small.token)
    button(page, "Sign in").click()
    expect(button(page, "Sign out")).to_be_visible()
    page.reload()
    button(page, "Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert small.token not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


@pytest.fixture
def cognito(serve: Callable[..., Served], visit: Visit) -> Iterator[HostedSignIn]:
    """The console is open at the handover, with nobody signed in."""
    with hosted_sign_in() as hosted:
        variables = {"COGNITO_DOMAIN": hosted.origin, "COGNITO_CLIENT_ID": CLIENT_ID}
        service = serve(*SMALL, env=variables)
        hosted.id_token = service.token
        visit.origins.add(hosted.origin)
        visit.open(service, f"{service.origin}/#/handover")
        yield hosted


def test_cognito_signs_in_renews_and_signs_out(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected.append("401")
    button(page, "Sign in").click()
    expect(page.get_by_role("heading", name="Shift handover")).to_be_visible()
    assert "code" not in page.url

    page.evaluate("sessionStorage.setItem('skymarshal.token', 'expired')")
    page.reload()
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    assert cognito.granted == ["authorization_code", "refresh_token"]
    assert cognito.revoked == ["refresh-2"]


def sign_in_and_type(page: Page) -> None:
    button(page, "Sign in").click()
    page.get_by_label(NOTE).fill("Call Lisbon")


def let_the_id_token_end(page: Page) -> None:
    page.evaluate("sessionStorage.setItem('skymarshal.token', 'expired')")


def test_a_token_that_ends_under_an_open_page_is_renewed_and_the_act_is_done_once(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected.append("401")
    sign_in_and_type(page)
    for renewals in (1, 2):
        page.get_by_label(NOTE).fill(f"Note {renewals}")
        let_the_id_token_end(page)
        button(page, "Save the note").click()
        expect(page.get_by_role("list", name="Notes").get_by_role("listitem")).to_have_count(
            renewals
        )
        assert cognito.granted.count("refresh_token") == renewals
    expect(page.get_by_text(ENDED)).to_have_count(0)


def test_when_the_refresh_token_ends_a_new_sign_in_returns_to_the_page_and_its_draft(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected += ["400", "401"]
    sign_in_and_type(page)
    cognito.refresh_token = "ended"
    let_the_id_token_end(page)
    expect(page.get_by_text(ENDED)).to_be_visible()
    button(page, "Sign in").click()
    with page.expect_request("**/console/config.json"):
        button(page.get_by_role("dialog"), "Sign in").click()
    button(page, "Save the note").click()
    expect(page.get_by_role("list", name="Notes")).to_contain_text("Call Lisbon")
    assert cognito.granted == ["authorization_code"] * 2


def test_an_outage_of_cognito_does_not_end_the_sign_in(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected += ["401", "503"]
    sign_in_and_type(page)
    cognito.is_down = True
    let_the_id_token_end(page)
    outage = page.get_by_text("The sign-in service did not answer")
    expect(outage.first).to_be_visible()
    expect(page.get_by_text(ENDED)).to_have_count(0)
    cognito.is_down = False
    expect(outage).to_have_count(0)
    assert cognito.granted == ["authorization_code", "refresh_token"]


def test_a_renewal_that_ends_after_signing_out_signs_nobody_in(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected.append("401")
    button(page, "Sign in").click()
    expect(button(page, "Sign out")).to_be_visible()
    held = Held(page, "**/oauth2/*", times=2)
    let_the_id_token_end(page)
    held.wait()
    button(page, "Sign out").click()
    held.wait(2)
    expect(page.get_by_text("Signing out")).to_be_visible()
    with page.expect_response("**/oauth2/revoke"):
        held.release()
    held.release()
    expect(button(page, "Sign in")).to_be_visible()
    assert page.evaluate("sessionStorage.getItem('skymarshal.token')") is None
    assert cognito.revoked == ["refresh-2", "refresh-1"]


def test_cognitos_own_refusal_is_shown(cognito: HostedSignIn, page: Page) -> None:
    cognito.refusal = "access_denied"
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("refused: access_denied")
    assert "error" not in page.url


def test_a_sign_in_that_did_not_begin_here_is_refused(cognito: HostedSignIn, page: Page) -> None:
    cognito.other_state = "another tab's"
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("did not begin here")
    assert cognito.granted == []


def test_a_user_in_no_group_is_told_why_and_can_change_account(
    cognito: HostedSignIn, visit: Visit, page: Page
) -> None:
    visit.expected.append("403")
    refusal = {"status": 403, "detail": "Your account has no role."}
    page.route("**/v1/me", lambda route: route.fulfill(status=403, json=refusal))
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("no role")
    with page.expect_request("**/logout?*"):
        button(page, "Use another account").click()
    expect(button(page, "Use another account")).to_be_hidden()
    assert cognito.revoked == ["refresh-1"]
