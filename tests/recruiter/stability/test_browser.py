"""An admin's round of the stability pages, in Chromium, against `serve` and its Celery workers."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.installation import Installation
from tests.support.scripted_model import counted, lists_words

expect.set_options(timeout=90_000)  # a guard against hangs, not a measure of speed


@pytest.fixture
def page(tmp_path, model):
    environment = {"OPENAI_BASE_URL": model.url, "VERBATIM_MODELS": "scripted", "VERBATIM_RUNS": "1"}
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with Installation(tmp_path, **environment) as installation, sync_playwright() as playwright:
        installation.start()
        browser = playwright.chromium.launch(executable_path=executable)
        page = browser.new_page(base_url=installation.url)
        page.set_default_timeout(90_000)
        problems = []
        # Whatever the content security policy blocks is an error in the console.
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.goto(re.search(r"http\S+/setup/\S+", installation.output)[0])
        page.fill("[name=username]", "ada")
        for field in page.locator("[type=password]").all():
            field.fill("correct horse battery")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        yield page
        assert problems == []


def test_an_admin_runs_an_audit_and_is_warned_of_a_hidden_prompt(page, model):
    model.script = lambda request: counted(request, lists_words(request))
    page.goto("/admin/stability/audit/add/")
    page.get_by_label("How many").fill("1")
    expect(page.locator("#plan")).to_contain_text("about 12 calls")
    assert not model.requests
    page.get_by_role("button", name="Start the audit").click()
    expect(page.get_by_role("status")).to_contain_text("Finished")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download HTML").click()
    assert "12 calls" in download.value.path().read_text()

    page.goto("/admin/stability/modelcheck/")
    page.get_by_role("button", name="Read the canaries now").click()
    expect(page.locator(".outcome.read")).to_have_text("baseline")
    model.script = lambda request: counted(request, lists_words(request), hidden=150)
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator(".outcome.problem")).to_have_count(1)
    page.get_by_role("button", name="Read the canaries now").click()
    expect(page.locator(".alarm")).to_be_visible()

    page.goto("/admin/")
    page.get_by_role("link", name="See the check").click()
    page.get_by_role("button", name="Accept as the new baseline").click()
    page.get_by_role("link", name="Dashboard").click()
    expect(page.get_by_text("No alarm")).to_be_visible()
