from playwright.sync_api import expect

from tests.recruiter.views.test_accessibility import DESK, PHONE, problems, problems_on
from tests.support.applicants import resume_text
from tests.support.apply_link import ADVERT, NOTICE
from tests.support.steps import work_off


def test_a_recruiter_turns_the_link_on_and_someone_applies_on_a_phone(browser_for, opening, recruiter, admin):
    page = browser_for(recruiter)
    page.set_viewport_size(DESK)
    page.goto("/")
    page.get_by_role("link", name="Settings of Depot manager").click()
    page.get_by_label("Advert").fill(ADVERT)
    page.get_by_label("Privacy notice").fill(NOTICE)
    page.locator("#texts").get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Turn the link on").click()
    link = page.get_by_role("textbox", name="The apply link").input_value()
    found = problems(page)

    page = browser_for(None)
    page.set_viewport_size(PHONE)
    found += problems_on(page, link)
    page.get_by_label("Your name").fill("Ines Lind")
    page.get_by_label("Your email address").fill("ines@example.org")
    file = {"name": "cv.txt", "mimeType": "text/plain", "buffer": resume_text("Ines Lind")}
    page.get_by_label("Your resume").set_input_files(file)
    page.get_by_role("button", name="Send your application").click()
    expect(page.get_by_role("heading", name="We have your application")).to_be_visible()
    found += problems(page)

    work_off()
    page = browser_for(admin)  # who has the most in the bar
    found += problems_on(page, "/", ("[popovertarget=account-menu]", "#account-menu"))
    expect(page.get_by_role("link", name="1 unseen")).to_be_visible()
    found += problems_on(page, opening.applications.get().get_absolute_url())
    assert found == []
