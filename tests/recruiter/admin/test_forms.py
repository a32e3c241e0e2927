"""What an admin's click does is what it seems to do."""

from datetime import UTC, datetime

import pytest
from django.test import Client

from recruiter.accounts import teams
from recruiter.models import Batch, Skill
from recruiter.privacy import retention
from recruiter.processing import pauses, vocabulary
from recruiter.stability import audits
from recruiter.stability.dashboard import dashboard
from tests.support.applicants import page, texts
from tests.support.built_facts import Said, person, read_again, resume_of

PHRASE = "a long phrase"


@pytest.fixture(autouse=True)
def logged_in(client, admin):
    client.force_login(admin)


def save_account(client, user, **fields):
    teams_ = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    return client.post(f"/admin/auth/user/{user.pk}/change/", {"username": user.username, **teams_, **fields})


def test_an_older_retention_form_does_not_lift_a_hold(client, other_admin, opening):
    address = f"/admin/privacy/retention/{opening.pk}/"
    was = page(client, address).cssselect("[name=was]")[0].value
    retention.change(other_admin, opening, days=None, legal_hold=True)
    assert "another admin changed this" in client.post(address, {"days": 90, "was": was}, follow=True).text
    assert opening.retention.legal_hold


def test_setting_a_password_lifts_the_lock(client, recruiter):
    def log_in(password):
        return Client().post("/login/", {"username": "rosa", "password": password}).status_code

    assert [log_in("wrong") for _ in range(6)][-1] == 429
    client.post(f"/admin/auth/user/{recruiter.pk}/password/", {"password1": PHRASE, "password2": PHRASE})
    assert log_in(PHRASE) == 302


def test_a_password_cannot_be_switched_off(client, admin):
    admin.set_password(PHRASE)
    admin.save()
    client.force_login(admin)
    address = f"/admin/auth/user/{admin.pk}/password/"
    assert not page(client, address).cssselect("[name=usable_password]")
    client.post(address, {"usable_password": "false", "unset-password": "1"})
    admin.refresh_from_db()
    assert admin.check_password(PHRASE)


def test_reactivating_an_account_revives_no_login(client, recruiter):
    theirs = Client()
    theirs.force_login(recruiter)
    save_account(client, recruiter)
    assert save_account(client, recruiter, is_active="on").status_code == 302
    assert (theirs.get("/").status_code, client.get("/").status_code) == (302, 200)


def test_renaming_makes_no_twin_in_other_letters(client, recruiter, manager):
    assert "already exists" in save_account(client, manager, username="ROSA", is_active="on").text
    assert save_account(client, recruiter, username="Rosa", is_active="on").status_code == 302


def test_a_renamed_built_in_skill_stays_one_skill_with_all_its_spellings(client):
    vocabulary.list_built_in()
    skill = Skill.objects.get(name="Kubernetes")
    form = {"name": "Kubernetes platform", "aliases": skill.aliases, "in_use": "on"}
    client.post(f"/admin/recruiter/skill/{skill.pk}/change/", form)
    vocabulary.list_built_in()
    assert Skill.objects.get(name__startswith="Kubernetes").pk == skill.pk
    assert {vocabulary.current().canonical(each) for each in ("Kubernetes", "k8s")} == {"Kubernetes platform"}


@pytest.mark.parametrize("form", [{"name": "Coffee", "aliases": "Java"}, {"name": "k8s"}])
def test_a_new_skill_cannot_take_anothers_spelling(client, form):
    assert "already means" in client.post("/admin/recruiter/skill/add/", form | {"in_use": "on"}).text
    assert vocabulary.current().canonical("Java") == "Java"


def test_the_dashboard_counts_a_resume_once_however_often_it_is_read(opening):
    read_again(resume_of(person(opening, "Ines Lind")), [Said("name", "Ines", flag="one-reading")])
    figures = dashboard()
    assert (figures.flagged.count, figures.flagged.of, figures.costs[0]["resumes"]) == (1, 1, 1)


def test_an_audit_that_a_pause_holds_back_says_so(client, admin):
    pauses.switch(paused=True)
    audit = audits.start(admin, [None])
    for address in ("/admin/stability/audit/", f"/admin/stability/audit/{audit.pk}/change/"):
        assert "Waiting until model runs are resumed" in client.get(address).text


@pytest.mark.parametrize(("zone", "time"), [("Asia/Tokyo", "21:00 JST"), ("../nowhere", "12:00 UTC")])
def test_times_are_in_the_viewers_zone(client, opening, zone, time):
    batch = Batch.objects.create(opening=opening, sent_at=datetime(2026, 3, 2, 12, tzinfo=UTC))
    client.cookies["zone"] = zone
    assert texts(page(client, f"/batches/{batch.pk}/"), "h1") == [f"Upload of 2 Mar 2026, {time}"]


def test_making_a_recruiter_first_says_what_they_will_see(client, admin, manager, opening):
    person(opening, "Ines Lind").notes.create(text="Asks for 60k", written_by=admin)
    address = f"/openings/{opening.pk}/team/"
    team = page(client, address)
    assert not team.cssselect("table button[value=recruiter]")
    asked = page(client, address + team.cssselect("table a")[0].get("href"))
    assert "including 1 that is for recruiters only" in texts(asked, "form.card p")[0]
    assert teams.managers(opening).exists()
