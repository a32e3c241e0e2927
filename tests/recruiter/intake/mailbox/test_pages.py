"""The mailbox's pages and the export menu in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from recruiter.models import Upload
from tests.recruiter.views.test_accessibility import DESK, PHONE, problems, problems_on
from tests.support.dovecot import application_email, connect, poll


def test_an_admin_assigns_mail_on_a_phone_and_exports_with_notes(
    browser_for, server, admin, opening, settings, monkeypatch
):
    long_name = f"{'Lebenslauf_' * 12}.txt"
    server.deliver(application_email("", {long_name: b"Ran a depot"}), application_email("deopt", {}))
    poll()
    connect(settings, monkeypatch, URL=server.url(password="wrong"))
    poll()
    page = browser_for(admin)
    page.set_viewport_size(PHONE)
    found = problems_on(page, f"{opening.get_absolute_url()}settings/")
    found += problems_on(
        page, "/admin/recruiter/mail/", (".mails li:last-child summary", ".mails [open] pre")
    )
    page.locator("[name=mail]").last.check()
    page.get_by_label("Opening", exact=True).select_option(label=opening.name)
    page.get_by_role("button", name="Assign the selected").click()
    expect(page.get_by_text("1 email was assigned to Depot manager.")).to_be_visible()
    found += problems_on(page, "/admin/recruiter/mail/ledger/")

    Upload.objects.get().application.notes.create(text="Free on Friday", written_by=admin)
    page.set_viewport_size(DESK)
    page.goto(opening.get_absolute_url())
    page.get_by_role("button", name="Export").click()
    page.locator("#export").get_by_label("Notes").check()
    # The file is not read yet, so the grid replaces the menu's links once it is closed.
    page.keyboard.press("Escape")
    expect(page.locator("#export a[href*=include]")).to_have_count(0)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "Free on Friday" in Path(download.value.path()).read_text()
    assert found + problems(page) == []
