import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from recruiter.models import Event, Token
from tests.recruiter.views.test_accessibility import DESK, PHONE, problems
from tests.support.api import Caller
from tests.support.traces import tables_with


def test_a_token_is_made_tried_in_the_reference_and_revoked(browser_for, recruiter):
    """The page fails the test on any request to another site, and on anything that the policy blocks."""
    page = browser_for(recruiter)
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("button", name="Account").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What it is for").fill("ATS sync")
    page.get_by_label("Read-only").check()
    page.get_by_role("button", name="Make token").click()
    secret = page.locator("#new-token").inner_text()
    found = problems(page)
    assert Caller(token=secret).refusal("POST", "/openings", {"name": "Cook"}).startswith("403 read-only")

    page.get_by_role("link", name="See what the API offers").click()
    page.set_viewport_size(DESK)
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(secret)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    route = page.locator("#operations-Openings-list_openings")
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text("Depot manager")
    assert found + problems(page) == []

    page.goto("/tokens/")
    assert secret not in page.content()
    page.get_by_role("button", name="Revoke ATS sync").click()
    expect(page.get_by_text("The token was revoked.")).to_be_visible()
    assert Caller(token=secret).refusal("GET", "/openings").startswith("401 wrong-token")


def test_a_token_is_its_users_alone_and_only_a_hash_is_kept(client, recruiter, admin):
    client.force_login(recruiter)
    secret = client.post("/tokens/", {"name": "ATS sync"}).context["secret"]
    assert "this name already" in client.post("/tokens/", {"name": "ATS sync"}).text
    assert tables_with(secret[-30:]) == set()
    assert Event.objects.get(action="login.token").user == recruiter

    client.force_login(admin)
    answer = client.post("/tokens/revoke/", {"token": Token.objects.get().pk}, follow=True).text
    assert ("You have no such token" in answer, "ATS sync" in answer) == (True, False)
    assert Caller(token=secret).get("/openings")["items"]
    assert Token.objects.get().used_on


def test_the_command_prints_a_token_and_nothing_else(recruiter, capsys):
    call_command("create_token", "rosa")
    call_command("create_token", "rosa", "--name", "Reports", "--read-only")
    full, read_only = (Caller(token=each) for each in capsys.readouterr().out.splitlines())
    assert full.call("POST", "/openings", {"name": "Cook"}, 201)["role"] == "recruiter"
    assert read_only.refusal("POST", "/openings", {"name": "Chef"}).startswith("403 read-only")
    for arguments, said in [(["nobody"], "No account"), (["rosa", "--name", "Reports"], "name already")]:
        with pytest.raises(CommandError, match=said):
            call_command("create_token", *arguments)
    assert (capsys.readouterr().out, Token.objects.count()) == ("", 2)
