import time

import pytest
from django.urls import reverse
from lxml import html

from recruiter.applicants import separating, triage
from recruiter.intake import ledger
from recruiter.models import Application, Event, Opening, Person, Stage, StageChange
from recruiter.privacy import erasing, retention, sweeping
from recruiter.privacy.models import Retention
from tests.support.files import zip_of
from tests.support.steps import merge, send, work_off
from tests.support.traces import let_days_pass, stored, sweep_until_idle, tables_with


def cv(name, skills="Excel, SQL"):
    return f"{name}\n{name.split()[0]}@example.org\n\nSkills\n{skills}".encode()


def arrives(opening, data, name="cv.txt"):
    return send(opening, {name: data}).uploads.get()


def test_nothing_expires_with_no_period_or_under_a_hold(admin, opening):
    arrives(opening, cv("Ines Quillfeather"))
    let_days_pass(opening, 5000)
    sweep_until_idle()
    for days, held in [(None, False), (30, True)]:
        retention.change(admin, opening, days=days, legal_hold=held)
        sweep_until_idle()
    assert Application.objects.count() == len(stored()) == 1

    retention.change(admin, opening, days=30, legal_hold=False)
    sweeping.sweep()
    assert Application.objects.count() == len(stored()) == 0


def test_the_period_runs_from_the_latest_file_or_stage(admin, opening):
    names = ("Ines Quillfeather", "Tomas Lind", "Cleo Marsh")
    _, staged, resent = (arrives(opening, cv(name)).application for name in names)
    arrives(opening, zip_of({}), "Quillfeather.zip")
    work_off()
    let_days_pass(opening, 2)
    triage.set_stage(admin, Application.objects.filter(pk=staged.pk), Stage.INTERVIEW)
    arrives(opening, cv("Cleo Marsh"))
    arrives(opening, zip_of({}), "recent.zip")
    let_days_pass(opening, 29)
    retention.change(admin, opening, days=30, legal_hold=False)
    sweep_until_idle()

    assert set(Application.objects.all()) == {staged, resent}
    assert tables_with("quillfeather") == set()
    assert len(stored()) == 2
    assert str(ledger.tally(ledger.uploads_to(opening))) == "6 sent: 2 read, 1 duplicate, 1 refused, 2 erased"
    assert Event.objects.filter(action="decision.expiry").count() == 2


def test_a_person_stays_with_what_they_sent_to_another_opening(admin, opening):
    other = Opening.objects.create(name="Night porter")
    only_here = arrives(opening, cv("Ines Quillfeather", "Juggling"))
    both, kept = (arrives(each, cv("Ines Marsh")) for each in (opening, other))
    work_off()
    merge(admin, only_here.application.person_id, both.application.person_id)
    opening.applications.get().notes.create(text="Too far to commute", written_by=admin)
    for each in (opening, other):
        let_days_pass(each, 31)
    retention.change(admin, opening, days=30, legal_hold=False)
    sweep_until_idle()

    assert Application.objects.get().opening == other
    assert Person.objects.get().name == "Ines Marsh"
    assert stored() == {kept.resume.sha256}
    assert tables_with("quillfeather") | tables_with("juggling") | tables_with("commute") == set()


def test_a_hold_that_begins_during_a_sweep_stops_it(admin, opening, monkeypatch):
    arrives(opening, cv("Ines Quillfeather"))
    let_days_pass(opening, 31)
    retention.change(admin, opening, days=30, legal_hold=False)
    monkeypatch.setattr(erasing, "lock", lambda ids: Retention.objects.update(legal_hold=True))
    sweeping.sweep()
    assert Application.objects.exists()


def test_under_a_hold_a_note_cannot_be_deleted(client, admin, opening):
    note = arrives(opening, cv("Tomas Lind")).application.notes.create(text="Too old?", written_by=admin)
    retention.change(admin, opening, days=None, legal_hold=True)
    client.force_login(admin)
    assert "under a legal hold" in client.post(f"/notes/{note.pk}/delete/", follow=True).text
    note.refresh_from_db()


def test_a_sweep_does_bounded_work_and_little_when_idle(admin, opening, django_assert_max_num_queries):
    for name in ("Ines Quillfeather", "Tomas Lind"):
        arrives(opening, cv(name))
    let_days_pass(opening, 31)
    retention.change(admin, opening, days=30, legal_hold=False)
    retention.expire_some(deadline=time.monotonic())
    assert Application.objects.count() == 1
    sweep_until_idle()
    # One for each of five steps, and two pairs of savepoints.
    with django_assert_max_num_queries(9):
        sweeping.sweep()


def test_a_fault_in_one_step_is_logged_and_not_raised(db, monkeypatch, caplog):
    monkeypatch.setattr(retention, "expire_some", lambda deadline: 1 / 0)
    sweeping.sweep()
    assert "step _expire failed" in caplog.text


@pytest.mark.parametrize(
    ("days", "cause"), [("0", "greater than"), ("soon", "whole number"), ("99999", "less")]
)
def test_a_bad_period_is_refused(client, admin, opening, days, cause):
    client.force_login(admin)
    assert cause in client.post(f"/admin/privacy/retention/{opening.pk}/", {"days": days}).text
    assert not Retention.objects.exists()


def test_a_period_that_would_erase_at_once_needs_a_second_yes(client, admin, opening):
    arrives(opening, cv("Ines Quillfeather"))
    let_days_pass(opening, 100)
    client.force_login(admin)
    address = reverse("admin:privacy_retention_change", args=[opening.pk])
    assert "180 days" in client.post(address, {"days": 180}, follow=True).text
    assert "1 application is older than this" in client.post(address, {"days": 18}).text
    assert Retention.objects.get().days == 180
    client.post(address, {"days": 18, "agreed": 1})
    assert Retention.objects.get().days == 18


def test_taking_a_file_out_of_a_merge_starts_the_period_again(admin, opening):
    first, second = (arrives(opening, cv(name)) for name in ("Ines Quillfeather", "Tomas Lind"))
    merge(admin, first.application.person_id, second.application.person_id)
    let_days_pass(opening, 100)
    triage.set_stage(admin, Application.objects.all(), Stage.INTERVIEW)
    arrives(opening, cv("Cleo Marsh"))
    let_days_pass(opening, 31)
    separating.separate(admin, [second.resume_id], {f"stagechange-{StageChange.objects.get().pk}": "rest"})
    retention.change(admin, opening, days=30, legal_hold=False)
    sweep_until_idle()
    assert stored() == {first.resume.sha256, second.resume.sha256}


def test_an_expiry_is_not_listed_among_the_people_to_erase_after_a_restore(client, admin, opening):
    expiring, erased = (arrives(opening, cv(name)).application for name in ("Ines Lind", "Tomas Nair"))
    erasing.erase(admin, [erased.person_id])
    erasing.erase_application(expiring)
    client.force_login(admin)
    page = html.fromstring(client.get("/admin/privacy/erasure/").text)
    assert [each.text for each in page.cssselect(".field-erased_person")] == ["-", str(erased.person_id)]
