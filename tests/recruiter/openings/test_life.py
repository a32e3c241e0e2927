import io
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from recruiter.intake.apply_link import links
from recruiter.models import Column, Event, Opening, Role, Stage
from recruiter.openings import life
from recruiter.privacy import retention
from tests.support.applicants import page, texts
from tests.support.apply_link import ADVERT, NOTICE, send_form, turn_on


def address(opening):
    return reverse("opening-settings", args=[opening.pk])


@pytest.fixture
def press(client, recruiter, opening):
    """Presses a button of the settings page, as it is now or as it was `on` an earlier visit."""
    client.force_login(recruiter)

    def press(change, on=None, **typed):
        shown = page(client, address(opening)) if on is None else on
        (form,) = shown.xpath(f"//form[.//button[@value='{change}']]")
        fields = dict(form.form_values()) | {"change": change} | typed
        return lxml.html.fromstring(client.post(address(opening), fields, follow=True).text)

    return press


def said(shown):
    return " ".join(texts(shown, ".banner, .problem"))


def test_renaming_refuses_a_name_that_is_taken(press, opening, outsider):
    refused = press("name", name="night PORTER")
    assert "with this name already" in said(refused)
    assert texts(refused, ".crumbs a") == ["Depot manager"]
    assert said(press("name", name=" Depot Manager ")) == "The name is saved."
    opening.refresh_from_db()
    assert opening.name == "Depot Manager"


def test_closing_archiving_and_reopening(client, press, opening):
    def home(**query):
        return texts(page(client, "/", **query), "main h2, a.strong")

    press("closed")
    assert home() == ["Closed", "Depot manager"]
    press("archived")
    assert (home(), home(archived="")) == ([], ["Depot manager"])
    assert texts(page(client, opening.get_absolute_url()), ".title-row .state") == ["Archived"]
    press("open")
    assert (home(), home(archived="")) == (["Depot manager"], [])
    logged = Event.objects.filter(details__change="status").order_by("pk")
    assert [each.details["status"] for each in logged] == ["closed", "archived", "open"]


def test_the_link_needs_both_texts_and_each_wording_is_a_version(client, press, opening):
    assert "Save both first" in client.post(address(opening), {"change": "link-on"}, follow=True).text
    press("texts", advert="One\r\nTwo", notice=NOTICE)
    press("texts", advert=ADVERT)
    link = press("link-on").get_element_by_id("link").value
    assert Client().get(link).status_code == 200

    assert "Turn the link off before" in said(press("texts", advert=""))
    assert "not removed" in said(press("texts", notice=""))
    press("texts", notice="A year.")
    client.post(reverse("suggest-columns", args=[opening.pk]), {"advert": "Internal: at most 40k. SQL"})
    public = page(Client(), link)
    assert public.get_element_by_id("advert").text == ADVERT
    assert list(opening.privacy_notices.values_list("version", "text")) == [(2, "A year."), (1, NOTICE)]

    new = press("link-replace").get_element_by_id("link").value
    assert (Client().get(link).status_code, Client().get(new).status_code) == (404, 200)


def test_a_stale_page_does_not_undo_a_colleagues_change(client, press, opening, admin):
    turn_on(admin, opening)
    stale = page(client, address(opening))
    links.write_texts(admin, opening, advert=ADVERT, notice="The lawyers’ wording.")
    links.replace(admin, opening, opening.apply_token)
    life.set_status(admin, opening, Opening.Status.ARCHIVED)
    theirs = Opening.objects.values().get()

    assert "has become archived" in said(press("closed", on=stale))
    assert "replaced already" in said(press("link-replace", on=stale))
    asked = press("texts", on=stale, advert="Mine")
    assert texts(asked, "#theirs p")[1] == "The lawyers’ wording."
    assert (Opening.objects.values().get(), opening.privacy_notices.count()) == (theirs, 2)

    for _ in range(2):  # a double click
        assert said(press("texts", on=asked)) == "What applicants read is saved."
    assert (Opening.objects.get().advert, opening.privacy_notices.count()) == ("Mine", 3)


def test_a_copy_has_the_settings_and_no_applicants(client, press, opening, admin, manager, monkeypatch):
    send_form(turn_on(admin, opening))
    opening.columns.create(kind=Column.Kind.SKILL, text="SQL")
    retention.change(admin, opening, days=90, legal_hold=True)
    Opening.objects.update(masked_until=Stage.INTERVIEW, status=Opening.Status.ARCHIVED)

    for _ in range(2):  # a double click
        assert "This is the copy" in said(press("copy"))
    copy = Opening.objects.exclude(pk=opening.pk).get()
    assert (copy.name, copy.status, copy.apply_token) == ("Depot manager (copy)", "open", "")
    assert (copy.advert, copy.privacy_notices.get().text, copy.masked_until) == (ADVERT, NOTICE, "interview")
    assert (copy.columns.get().text, copy.retention.days, copy.retention.legal_hold) == ("SQL", 90, False)
    assert (copy.memberships.get(role=Role.MANAGER).user, copy.applications.count()) == (manager, 0)

    client.post(address(opening), {"change": "copy", "name": "Mine alone"})
    assert Opening.objects.get(name="Mine alone").memberships.count() == 1
    monkeypatch.setattr(life, "DOUBLE_CLICK", -life.DOUBLE_CLICK)
    assert "with this name already" in said(press("copy"))
    opening.columns.update(kind=Column.Kind.SEARCH, text="SQL AND (")
    assert "No copy was made" in said(press("copy", name="Third"))
    assert Opening.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_two_people_cannot_take_one_name(opening, recruiter, outsider):
    def rename(user, name):
        browser = Client()
        try:
            browser.force_login(user)
            own = user.memberships.get().opening
            return browser.post(address(own), {"change": "name", "name": name}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(rename, [recruiter, outsider], ["Planner", "PLANNER"])) == [200, 302]


def test_only_its_recruiters_change_an_opening(client, opening, recruiter, manager, outsider):
    turn_on(recruiter, opening)
    before = list(Opening.objects.values())
    for user, status in ((manager, 403), (outsider, 404)):
        client.force_login(user)
        for change in ("name", "texts", "copy", "link-replace", "link-off", "archived"):
            assert client.post(address(opening), {"change": change, "name": "Mine"}).status_code == status
    assert list(Opening.objects.values()) == before


def test_commands_reach_an_archived_opening_and_leave_it_archived(opening, recruiter, tmp_path):
    life.set_status(recruiter, opening, Opening.Status.ARCHIVED)
    (tmp_path / "cv.txt").write_text("Ines Lind")
    out, errors = io.StringIO(), io.StringIO()
    call_command("import_resumes", "--opening=depot manager", tmp_path / "cv.txt", stdout=out, stderr=errors)
    assert "“Depot manager” is archived, and stays so" in errors.getvalue()
    call_command("export_facts", "--opening=Depot manager", stdout=out, stderr=errors)
    assert '"file": "cv.txt"' in out.getvalue()
    assert Opening.objects.get().status == "archived"
