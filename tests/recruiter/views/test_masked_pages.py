from playwright.sync_api import expect

from tests.recruiter.views.test_accessibility import DESK, PHONE, problems, problems_on
from tests.support.applicants import apply_with
from tests.support.masking import telling_pdf


def test_a_recruiter_masks_an_opening_and_reveals_an_applicant(browser_for, recruiter, opening):
    address = apply_with(opening, telling_pdf(), "cv.pdf").get_absolute_url()
    page = browser_for(recruiter)
    page.set_viewport_size(DESK)
    page.goto(f"{opening.get_absolute_url()}settings/")
    page.get_by_role("combobox", name="Masked review").select_option(label="Masked until Interview")
    page.get_by_role("button", name="Save masking").click()
    expect(page.get_by_text("Applicants are masked until Interview.")).to_be_visible()
    found = problems_on(page, f"{address}personal-data/")

    page.set_viewport_size(PHONE)
    page.goto(address)
    expect(page.locator("h1")).to_contain_text("Applicant ")
    page.get_by_role("button", name="Reveal", exact=True).click()
    found += problems(page)
    page.get_by_role("button", name="Reveal Applicant").click()
    expect(page.locator("h1")).to_have_text("Zenobia Quillfeather")
    assert found == []
