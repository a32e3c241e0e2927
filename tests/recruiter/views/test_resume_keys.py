"""The resume page in Chromium: triage with no mouse, and the fact sheet on paper."""

import io

import pdfplumber
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from recruiter.accounts import permissions
from recruiter.models import Note
from tests.support.browser import press
from tests.support.steps import apply, work_off


def test_a_filter_is_triaged_by_keyboard_alone(browser_for, recruiter, manager, opening):
    maren, tomas = (apply(opening, name) for name in ("Maren Okafor", "Tomas Lind"))
    page = browser_for(recruiter)
    stage, keys = page.locator("[data-stage-of]"), page.keyboard
    page.goto(f"{maren.get_absolute_url()}?stage=new")

    # The keys come faster than the answers, and none is lost or overtaken.
    held = []
    page.route("**/stage/", held.append, times=1)
    with page.expect_navigation():
        keys.type("24zj")
        while not held:
            page.wait_for_timeout(20)
        held[0].continue_()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tomas Lind")
    assert [each.after for each in maren.stage_changes.order_by("id")] == [
        "shortlisted",
        "declined",
        "shortlisted",
    ]

    stage.press("Enter")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keys.press(key)
    expect(stage).to_have_text("On hold")
    expect(stage).to_be_focused()

    keys.press("n")
    keys.type("Just 2 days' notice")
    keys.press("Control+Enter")
    expect(page.locator("#note-count")).to_have_text("1")
    expect(page.get_by_role("textbox", name="Note")).to_be_empty()
    assert (Note.objects.get().text, stage.inner_text()) == ("Just 2 days' notice", "On hold")

    page.get_by_role("button", name="Share").press("Enter")
    expect(page.locator("#share-menu")).to_contain_text("Not shared")
    keys.press("Tab")
    expect(page.get_by_label("Cover message")).to_be_focused()
    for key in ("Tab", "Enter"):
        keys.press(key)
    expect(page.locator("#activity")).to_contain_text("shared with milo")
    assert list(permissions.applications(manager)) == [tomas]

    keys.press("t")
    keys.press("ArrowDown")
    expect(page.locator("#details blockquote")).to_have_text("June 2019")
    expect(page.locator(".source rect.selected")).to_be_in_viewport()

    press(page, "k")
    expect(page.locator(".stepper")).to_contain_text("1 of 2")
    expect(page.locator(".period").first).to_be_visible()
    keys.type("zz")
    expect(page.locator("#toast")).to_contain_text("Moved Maren Okafor back from Shortlisted to New")
    expect(stage).to_have_text("New")
    assert tomas.stage_changes.first().after == "new"


def test_the_printed_sheet_has_the_facts_and_their_doubts_but_no_notes(disputed, browser_for, recruiter):
    application = disputed.resume.uploads.get().application
    application.notes.create(text="Asks for 60k", written_by=recruiter)
    page = browser_for(recruiter)
    page.goto(application.get_absolute_url())
    page.keyboard.press("n")
    with pdfplumber.open(io.BytesIO(page.pdf(format="A4"))) as pdf:
        text = " ".join(" ".join(each.extract_text() for each in pdf.pages).split())
    for expected in (
        "Maren Okafor",
        "Pinefield Foods",
        "Route planning",
        "4 years 3 months",
        "claim is true",
    ):
        assert expected in text
    assert f"Job title: {disputed.value}. {disputed.evidence.flags[0].message}" in text
    assert not any(unwanted in text for unwanted in ("60k", "Log out", "Share"))


def test_a_page_that_is_not_drawn_yet_says_so_and_then_appears(browser_for, recruiter, resume, monkeypatch):
    monkeypatch.setattr("recruiter.display.pictures.PATIENCE", 0)
    default_storage.delete(resume.picture_path(1))
    page = browser_for(recruiter)
    page.goto(resume.uploads.get().get_absolute_url())
    expect(page.locator(".undrawn")).to_have_count(1)
    work_off()
    expect(page.locator(".undrawn")).to_have_count(0)
    assert page.get_by_alt_text("Page 1").evaluate("picture => picture.naturalWidth") > 1000


def test_a_page_that_was_given_up_says_so(browser_for, recruiter, resume, monkeypatch):
    monkeypatch.setattr("recruiter.display.pictures.PATIENCE", 0)
    default_storage.delete(resume.picture_path(1))
    page = browser_for(recruiter)
    # A real 404 would be an error in the console, which fails every browser test.
    page.add_init_script("window.fetch = async () => new Response(null, { status: 404 })")
    page.goto(resume.uploads.get().get_absolute_url())
    said = page.locator(".given-up").evaluate("paper => getComputedStyle(paper, '::before').content")
    assert "could not be drawn" in said
