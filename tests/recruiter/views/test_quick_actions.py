"""In a browser: what is ticked or typed is what is acted on."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from recruiter.models import Application, Note
from tests.support.built_facts import person, reading
from tests.support.steps import send, work_off


def stages():
    return list(Application.objects.order_by("pk").values_list("stage", flat=True))


def test_keys_typed_ahead_reach_the_applicants_that_they_were_meant_for(browser_for, recruiter, opening):
    ines, _ = (person(opening, name) for name in ("Ines Lind", "Tomas Berg"))
    page, held = browser_for(recruiter), []
    page.goto(ines.get_absolute_url())
    page.route("**/notes/", held.append, times=1)
    page.keyboard.type("nRang")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("4j2")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#toast")).to_contain_text("Moved Tomas Berg to Shortlisted")
    assert (stages(), ines.notes.get().text) == (["declined", "shortlisted"], "Rang")


def test_a_note_outlives_the_end_of_its_login(browser_for, recruiter, opening, live_server):
    recruiter.set_password("a long phrase")
    recruiter.save()
    page = browser_for(recruiter)
    page.goto(person(opening, "Ines Lind").get_absolute_url())
    page.keyboard.type("nRang")
    Session.objects.all().delete()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("the note was not saved")).to_be_visible()
    page.get_by_label("Username").fill("rosa")
    page.get_by_label("Password").fill("a long phrase")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("Rang")
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#note-count")).to_have_text("1")
    assert Note.objects.get().text == "Rang"


def test_the_grid_acts_on_what_it_shows(browser_for, recruiter, manager, opening):
    ines, tomas, _ = (person(opening, name) for name in ("Ines Lind", "Tomas Berg", "Cai Ito"))
    page, address = browser_for(recruiter), opening.get_absolute_url()
    menu, share = page.locator("#share-menu"), page.locator("#selected > [popovertarget=share-menu]")
    page.goto(address)
    page.check(f"#select-{ines.pk}")
    share.click()
    menu.get_by_role("button", name="Share", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("Shared Ines Lind with milo")
    page.check(f"#select-{tomas.pk}")
    page.keyboard.press("2")
    expect(page.locator("#toast")).to_contain_text("Moved 2 applicants to Shortlisted")
    assert stages() == ["shortlisted", "shortlisted", "new"]
    share.click()
    expect(menu).to_contain_text("Has 1 of these 2")

    page.goto("/")
    page.goto(address)
    expect(page.locator("[name=application]:checked")).to_have_count(0)
    send(opening, {"late.txt": b"Late"})
    page.get_by_role("button", name="Add resumes").click()
    expect(page.locator("#recent-uploads")).to_contain_text("4 sent: 3 read")
    with reading(lambda _: ([], {})):
        work_off()
    expect(page.locator("#recent-uploads")).to_contain_text("4 sent: 4 read")
