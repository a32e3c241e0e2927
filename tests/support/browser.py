"""The system's Chromium, with a page that fails the test on anything that went wrong in it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000  # a guard against hangs, not a measure of speed
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium_page(site):
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    assert executable, f"The browser tests need one of these on PATH: {', '.join(names)}."
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page(base_url=site)
        page.set_default_timeout(PATIENCE)
        problems = []
        # Whatever the content security policy blocks is an error in the console.
        page.on("console", lambda message: _is_a_problem(message) and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url.startswith(site) or problems.append(request))
        yield page
        assert not problems, problems


def _is_a_problem(message):
    is_undrawn = "503" in message.text and ".webp" in message.location["url"]  # the page asks again
    is_logged_out = "401" in message.text  # which leads to the login page
    return message.type == "error" and not (is_undrawn or is_logged_out)


def press(page, key):
    """For a key that leads to another page."""
    page.wait_for_load_state()
    with page.expect_navigation():
        page.keyboard.press(key)
