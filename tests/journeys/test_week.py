"""A recruiter's week with three pages of applicants, in Chromium, against `serve` and its workers."""

import csv
import re
import zipfile

import pypdfium2
import pytest
from playwright.sync_api import expect

from extraction.samples.generate import generate
from tests.support.browser import chromium_page, press
from tests.support.files import zip_of
from tests.support.installation import Installation

APPLICANTS = 150  # `measure.pages` and `measure.grid` time larger openings
PASSWORD = "a long phrase"
COLUMNS = [
    ("skill", "Python"),
    ("skill", "Go"),
    ("skill", "Kubernetes"),
    ("degree", "Bachelor"),
    ("language", "German"),
]
ACCOUNTS = f"""
from django.contrib.auth.models import User
for name in ("rosa", "milo"):
    User.objects.create_user(name, password="{PASSWORD}")
"""

pytestmark = pytest.mark.timeout(600)  # reading them all on a busy machine


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as installation:
        installation.start()
        assert installation.manage("shell", "-c", ACCOUNTS).returncode == 0
        yield installation


@pytest.fixture
def page(installation):
    with chromium_page(installation.url) as page:
        page.set_viewport_size({"width": 1440, "height": 900})
        yield page


@pytest.fixture
def resumes():
    samples = (generate(seed, trade="programmer" if seed % 8 else None) for seed in range(APPLICANTS))
    return {sample.name: sample.data for sample in samples}


def mentioning(resumes, word):
    """Counted apart from Verbatim's reader and index."""
    texts = (
        " ".join(each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(data))
        for data in resumes
    )
    return sum(word in text for text in texts)


def log_in(page, name):
    page.context.clear_cookies()
    page.goto("/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Enter")


def follow(page, control):
    with page.expect_navigation():
        control.click()


def heading(page, column):
    return page.locator("th.question").filter(
        has=page.locator(".question-name").get_by_text(column, exact=True)
    )


def counts(page, column):
    return [int(each) for each in heading(page, column).locator(".counts b").all_inner_texts()]


def export(page, format):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile(f"^{format}")).click()
    page.keyboard.press("Escape")
    return download.value.path()


def test_from_a_zip_of_resumes_to_a_shared_shortlist(page, resumes):
    # Monday: the resumes go in, and five columns are chosen while they are being read.
    log_in(page, "rosa")
    page.get_by_label("Name of the new opening").fill("Backend engineer")
    press(page, "Enter")
    grid = page.url
    archive = {"name": "applicants.zip", "mimeType": "application/zip", "buffer": zip_of(resumes)}
    page.locator("[name=resumes]").set_input_files(archive)
    page.wait_for_url("**/batches/*/", timeout=0)
    page.goto(grid)
    for kind, text in COLUMNS:
        page.wait_for_load_state()
        page.keyboard.press("a")
        page.get_by_label("Kind of column").select_option(kind)
        page.get_by_label("What to look for").fill(text)
        press(page, "Enter")
    expect(page.locator("th.question")).to_have_count(5)
    assert sum(counts(page, "Python")) == APPLICANTS
    page.locator("[data-live]").wait_for(state="detached", timeout=0)
    found, look, absent, unread = counts(page, "Kubernetes")
    assert (found + look + absent, unread) == (APPLICANTS, 0)
    assert found + look == mentioning(resumes.values(), "Kubernetes") > 50

    # Tuesday: filter, look at the evidence, and set stages, all by keyboard.
    heading(page, "Python").get_by_role("link", name=re.compile(r"\d found")).focus()
    press(page, "Enter")
    with_python = counts(page, "Python")[0]
    pager = f"1–50 of {with_python} applicants, filtered from {APPLICANTS}"
    expect(page.locator("#pager")).to_contain_text(pager)
    assert sum(counts(page, "Go")) == with_python
    names = page.locator("tbody a.name").all_text_contents()
    panel = page.get_by_role("complementary", name="Evidence")
    page.wait_for_load_state()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    for name, stage in zip(names, "2242", strict=False):
        expect(panel.get_by_role("heading", level=2)).to_have_text(name)
        expect(panel.locator("rect.selected").first).to_be_in_viewport()
        expect(panel.locator("[data-quote].selected")).to_contain_text("Python")
        page.keyboard.press(stage)
        expect(page.locator("#toast")).to_contain_text(name)
        page.keyboard.press("j")
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    shortlist = [names[0], names[1], names[3]]
    expect(page.locator("#stages")).to_contain_text("Shortlisted 3")
    expect(page.locator("#stages")).to_contain_text("Declined 1")

    # A whole resume and back, without losing the filter or the place.
    for key in ("ArrowLeft", "ArrowLeft", *"j" * 15):
        page.keyboard.press(key)
    press(page, "Enter")
    expect(page.get_by_text(f"20 of {with_python}")).to_be_visible()
    page.go_back()
    expect(page.locator("tbody a.name").nth(19)).to_be_focused()
    expect(page.locator("tbody a.name").nth(19)).to_be_in_viewport()

    # Wednesday: the hiring manager has a new question.
    page.goto(grid)
    page.keyboard.press("a")
    page.get_by_label("Kind of column").select_option("skill")
    page.get_by_label("What to look for").fill("Terraform")
    press(page, "Enter")
    page.locator("[data-live]").wait_for(state="detached", timeout=0)
    assert sum(counts(page, "Terraform")[:2]) == mentioning(resumes.values(), "Terraform")

    # Thursday: the shortlist side by side, and shared.
    follow(page, page.get_by_role("link", name="Team"))
    page.get_by_label("Account", exact=True).and_(page.locator("select")).select_option(label="milo")
    page.get_by_label("Role", exact=True).select_option("manager")
    follow(page, page.get_by_role("button", name="Add", exact=True))
    page.goto(grid)
    follow(page, page.get_by_role("link", name="Shortlisted 3"))
    for key in "jxjxjx":
        page.keyboard.press(key)
    press(page, "c")
    expect(page.locator("thead a.name")).to_have_text(shortlist)
    expect(page.locator("tbody tr").first.locator("mark")).to_have_text(["Python"] * 3)
    follow(page, page.get_by_label("Breadcrumb").get_by_role("link"))
    expect(page.get_by_text("3 selected")).to_be_visible()
    page.locator("[popovertarget=share-menu]").first.click()
    page.locator("#share-menu").get_by_role("button", name="Share", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("milo")

    # Friday: the shortlist goes out, and the manager reads it on a phone.
    with export(page, "CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["Applicant"].removesuffix(" (unstable)") for row in rows] == shortlist
    assert all("Python" in row["Skill: Python (quote)"] and row["Stage"] == "Shortlisted" for row in rows)
    with zipfile.ZipFile(export(page, "Originals")) as originals:
        assert all(originals.read(row["Files"]) in resumes.values() for row in rows)

    page.set_viewport_size({"width": 390, "height": 844})
    log_in(page, "milo")
    follow(page, page.get_by_role("link", name="Backend engineer"))
    expect(page.locator("article a.name")).to_have_text(shortlist)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(".cell").first.click()
    expect(panel.locator("rect.selected").first).to_be_in_viewport()
