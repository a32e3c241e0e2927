"""From a pasted advert to a shortlist by keyboard, in Chromium, against `serve` with its encoder."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.applicants import resume_text
from tests.support.browser import chromium_page, press
from tests.support.files import zip_of
from tests.support.installation import LOG_IN, Installation

ADVERT = """Payroll manager

What you need
- Has run payroll
- At least 3 years as a manager
- A bachelor's degree or higher
- A team player

Benefits
- Health insurance
"""
PAID = "Everyone had their money on Fridays."
GRADUATE = {"degree": "BSc Accounting"}
RESUMES = {
    "Ana Silva": {"duty": "Ran the weekly payroll for ninety drivers.", **GRADUATE},
    "Ben Cole": {"duty": "Assisted with running the payroll.", "earlier_duty": PAID, **GRADUATE},
    "Cleo Marsh": {"duty": "Would like to run payroll.", **GRADUATE},
    "Dev Patel": {"duty": "Ran the payroll.", "title": "Staff Nurse", **GRADUATE},
    "Eva Lund": {"duty": "Ran the payroll."},
}


@pytest.fixture
def page(tmp_path):
    with Installation(tmp_path, encoder=True) as installation:
        installation.start()
        session = installation.manage("shell", "--verbosity=0", "--command", LOG_IN).stdout.strip()
        with chromium_page(installation.url) as page:
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": installation.url}])
            page.set_viewport_size({"width": 1440, "height": 900})
            yield page


def test_from_an_advert_to_a_shortlist(page):
    page.goto("/")
    page.get_by_label("Name of the new opening").fill("Payroll manager")
    press(page, "Enter")
    grid = page.url
    archive = zip_of({f"{name}.txt": resume_text(name, **parts) for name, parts in RESUMES.items()})
    page.locator("[name=resumes]").set_input_files(
        {"name": "cvs.zip", "mimeType": "application/zip", "buffer": archive}
    )
    page.wait_for_url("**/batches/*/")
    page.goto(grid)

    page.keyboard.press("a")
    page.get_by_label("Or paste the job advert").fill(ADVERT)
    page.get_by_role("button", name="Suggest columns").press("Enter")
    expect(page.locator(".unused li")).to_have_text(["A team player"])
    page.locator("[name=label-1]").fill("Payroll")
    press(page, "Enter")
    expect(page.locator("th.question .kind")).to_have_text(["Question", "Time", "Credential"])

    # The cells fill while the page is open.
    payroll = page.locator("th.question").first.locator(".counts b")
    expect(payroll).to_have_text(["3", "2", "0", "0"])
    expect(page.locator("[data-live]")).to_have_count(0)
    expect(page.locator(".time-cell").first).to_contain_text("Logistics Manager")

    # Ben states it in a passage that was not quoted. Cleo doesn't, which is first answered wrongly.
    panel, (ben, cleo) = page.get_by_role("complementary"), page.locator(".question-cell").all()[1:3]
    page.keyboard.press("l")
    expect(panel.locator("mark.selected").first).to_contain_text("Assisted with")
    page.get_by_label("The passage that your answer rests on").select_option(label=PAID)
    page.keyboard.press("y")
    expect(panel.get_by_role("heading", level=2)).to_have_text("Cleo Marsh")
    expect(ben).to_contain_text(PAID)
    expect(cleo).to_be_focused()
    page.keyboard.press("y")
    expect(payroll).to_have_text(["5", "0", "0", "0"])
    page.keyboard.press("z")
    expect(payroll).to_have_text(["4", "1", "0", "0"])
    cleo.press("u")
    expect(cleo).to_contain_text("Not stated, says operator")
    expect(payroll).to_have_text(["4", "0", "1", "0"])

    for heading in page.locator("th.question").all():
        heading.get_by_role("link", name=re.compile(r"^\d+ found")).focus()
        press(page, "Enter")
    expect(page.locator("a.name")).to_have_text(["Ana Silva", "Ben Cole"])
    page.wait_for_load_state()
    for key in ("ArrowDown", "2", "ArrowDown", "2"):
        page.keyboard.press(key)
    expect(page.locator("#stage-shortlisted b")).to_have_text("2")

    # The compact view, and a new wording.
    page.keyboard.press("v")
    assert page.locator("tbody tr").first.bounding_box()["height"] <= 42
    page.get_by_label("About the column Payroll").press("Enter")
    page.get_by_role("button", name="Edit").press("Enter")
    page.get_by_role("dialog", name="Columns").get_by_label("Label").fill("Pay")
    press(page, "Enter")
    expect(page.locator(".compact .question-name b").first).to_have_text("Pay")
