"""An invitation, an answer at 390 px and its way back, in Chromium, with axe-core on each page."""

from playwright.sync_api import expect

from recruiter.models import Note
from tests.recruiter.views.test_accessibility import DESK, PHONE, problems
from tests.support.built_facts import person
from tests.support.sharing import PASSWORD


def test_from_the_share_menu_to_an_answer(browser_for, recruiter, opening, settings):
    settings.SENDS_EMAIL = True
    ines, _ = (person(opening, name) for name in ("Ines Lind", "Tomas Berg"))
    for text in ("Stocktaking", "Falconry"):
        opening.columns.create(kind="skill", text=text)
    page = browser_for(recruiter)
    page.set_viewport_size(DESK)
    page.goto(opening.get_absolute_url())
    page.get_by_label("Select Ines Lind").check()
    page.locator("#selected > [popovertarget=share-menu]").click()
    page.get_by_label("Cover message").fill("By Friday, please")
    page.get_by_text("Choose their columns").click()
    page.locator("#share-menu").get_by_label("Falconry").uncheck()
    page.get_by_role("button", name="Invite by email").click()
    expect(page.locator("#share-menu").get_by_role("alert")).to_contain_text("Enter the email address")
    found = problems(page)
    page.get_by_role("button", name="Invite by link").click()
    link = page.get_by_label("Invitation link").input_value()
    expect(page.locator("tbody .team-mark")).to_have_text(["Shared by invitation"])
    page.set_viewport_size(PHONE)
    page.goto(f"{opening.get_absolute_url()}team/")
    found += problems(page)

    browser_for(None).goto(link)
    found += problems(page)
    page.get_by_label("Username").fill("nora")
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_role("button", name="Create account and accept").click()
    expect(page.locator(".cover")).to_contain_text("By Friday, please")
    expect(page.locator(".shared-card dt")).to_have_text(["Stocktaking"])
    # Simulated, since Chromium logs a request that really fails, and that fails the test.
    page.locator(".manager-answer").evaluate(
        "form => htmx.trigger(form, 'htmx:afterRequest', {successful: false})"
    )
    expect(page.locator("#toast")).to_have_text("The answer was not saved.")
    page.get_by_role("button", name="Interview").click()
    expect(page.locator("#toast")).to_be_empty()
    expect(page.locator(".manager-answer")).to_contain_text("Saved. You answered Interview")
    page.get_by_label("Comment").fill("Ask about the depot")
    page.get_by_role("button", name="Send the comment").click()
    expect(page.locator(".manager-answer .written")).to_have_text("Ask about the depot")
    found += problems(page)
    page.get_by_role("link", name="Get an email when something is new").click()
    expect(page.get_by_label("Your email address")).to_be_visible()
    found += problems(page)

    browser_for(recruiter).goto(ines.get_absolute_url())
    with page.expect_response("**/notes/read/"):
        page.get_by_role("tab", name="Notes").click()
    expect(page.locator("#activity")).to_contain_text("nora answered Interview")
    assert [each.read_by for each in Note.objects.all()] == [[recruiter.pk]] * 2
    assert found == []
