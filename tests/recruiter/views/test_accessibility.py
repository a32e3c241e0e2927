"""axe-core on the main pages, at a desk and on a phone, with their menus and panels open."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from recruiter.accounts import first_admin, reset_links, teams
from recruiter.answering import stale
from recruiter.models import Column
from tests.support.files import resume_pdf
from tests.support.steps import answer_columns, apply, send, work_off

DESK, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 800}


def problems(page):
    # Preloading inserts style elements, which the content security policy would report.
    violations = (
        Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    )
    found = [
        f"{page.url}: {each['id']} at {node['target']}"
        for each in violations
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{page.url}: the page scrolls sideways")
    return found


def problems_on(page, address, *openings):
    """Each of `openings` is what to click and what then appears. The page is checked as each leaves it."""
    page.goto(address)
    found = problems(page)
    for control, appears in openings:
        page.locator(control).first.click()
        expect(page.locator(appears).first).to_be_visible()
        found += problems(page)
        page.keyboard.press("Escape")
    return found


@pytest.fixture
def applications(disputed, model, settings, opening, recruiter, manager):
    settings.ENDPOINT = None
    first = opening.applications.get()
    second = apply(opening, "Maren Okafor-Lind", hidden="Kubernetes, Terraform")
    files = {"locked.pdf": resume_pdf(password="x"), "cv.txt": b"Tomas Lind\n\nSkills\nExcel, SQL"}
    refused, plain = (each.application for each in send(opening, files).uploads.all())
    work_off()
    for kind, text in [(Column.Kind.SKILL, "SQL"), (Column.Kind.TITLE, "Logistics Manager")]:
        opening.columns.create(kind=kind, text=text)
    for kind, text in [
        (Column.Kind.QUESTION, "Has run a depot"),
        (Column.Kind.TIME, "3 years of experience"),
    ]:
        opening.columns.create(kind=kind, text=text)
    settings.ENCODER_DIR = settings.MEDIA_ROOT / "no encoder"
    stale.check_new_columns()
    answer_columns()
    first.notes.create(text="Free on Friday", for_managers=True, written_by=recruiter)
    teams.share(recruiter, [first, second], teams.managers(opening))
    return first, second, refused, plain


def test_a_recruiters_pages_at_a_desk(applications, browser_for, recruiter, opening):
    page, grid = browser_for(recruiter), opening.get_absolute_url()
    page.set_viewport_size(DESK)
    first, second, *unusual = applications
    found = problems_on(
        page,
        grid,
        ("button.cell", "#evidence .source"),
        ("[data-opens=add-column]", "#add-column"),
        ("[popovertarget=export]", "#export"),
        ("#select-all", "#selected"),
    )
    found += problems_on(
        page,
        first.get_absolute_url(),
        (".fact.unstable", "#details .votes"),
        ("[data-stage-of]", "#stage-menu"),
        ("[popovertarget=share-menu]", "#share-menu"),
        ("[popovertarget=more-menu]", "#more-menu"),
        ("#tab-timeline", ".period"),
        ("#tab-notes", ".note"),
    )
    compare = f"{grid}compare/?application={first.pk}&application={second.pk}"
    ledger = f"/batches/{unusual[0].uploads.get().batch_id}/"
    others = ["/", "/search/?q=SQL", compare, f"{grid}team/", f"{grid}merges/", ledger]
    others += [f"{first.get_absolute_url()}personal-data/", "/password/"]
    for address in (*others, *(each.get_absolute_url() for each in unusual)):
        found += problems_on(page, address)
    assert found == []


def test_a_managers_pages_on_a_phone(applications, browser_for, manager, opening):
    page = browser_for(manager)
    page.set_viewport_size(PHONE)
    found = problems_on(page, "/") + problems_on(page, "/search/?q=SQL")
    found += problems_on(page, opening.get_absolute_url(), ("button.cell", "#evidence .source"))
    found += problems_on(
        page,
        applications[0].get_absolute_url(),
        (".what .fact", ".source rect.selected"),
        ("#tab-source", ".paper"),
        ("#tab-notes", ".note"),
    )
    assert found == []


def test_the_way_in_and_the_admins_pages(browser_for, request):
    page = browser_for(None)
    found = problems_on(page, f"/setup/{first_admin.token()}/")
    admin, fact = request.getfixturevalue("admin"), request.getfixturevalue("disputed")
    for address in ("/login/", "/password/forgotten/", reset_links.make(admin, by=None)):
        found += problems_on(page, address)
    page = browser_for(admin)
    for address in ("", f"recruiter/fact/{fact.pk}/", "recruiter/batch/add/", "auth/user/", "auth/user/add/"):
        found += problems_on(page, f"/admin/{address}")
    retention = f"privacy/retention/{fact.resume.uploads.get().batch.opening_id}/"
    for address in ("privacy/event/", "privacy/erasure/", "privacy/retention/", retention):
        found += problems_on(page, f"/admin/{address}")
    for address in (f"auth/user/{admin.pk}/reset-link/", "recruiter/skill/add/", "recruiter/heartbeat/"):
        found += problems_on(page, f"/admin/{address}")
    for address in ("recruiter/credential/add/", "recruiter/questionswitch/"):
        found += problems_on(page, f"/admin/{address}")
    assert found == []

    page.evaluate("document.body.append(document.createElement('button'))")
    assert "button-name" in problems(page)[0]
