"""Z takes back my own last stage, and names it."""

from datetime import timedelta

import pytest
from django.db.models import F

from recruiter.applicants import triage
from recruiter.models import Application, Stage, StageChange
from tests.support.built_facts import person
from tests.support.steps import HTMX, merge


@pytest.fixture
def two(client, recruiter, opening):
    client.force_login(recruiter)
    return [person(opening, name) for name in ("Ines Lind", "Tomas Berg")]


def move(user, application, stage):
    return triage.set_stage(user, Application.objects.filter(pk=application.pk), stage)[0].move


def z(client):
    return client.post("/stage/undo/", headers=HTMX).text


def stages():
    return list(Application.objects.order_by("pk").values_list("stage", flat=True))


def test_it_goes_back_through_my_moves_and_past_a_colleagues(client, recruiter, admin, two):
    move(recruiter, two[0], Stage.ON_HOLD)
    move(recruiter, two[0], Stage.DECLINED)
    move(admin, two[1], Stage.OFFER)
    assert "Moved Ines Lind back from Declined to On hold" in z(client)
    assert "Moved Ines Lind back from On hold to New" in z(client)
    assert "no recent stage" in z(client)
    assert stages() == ["new", "offer"]


def test_a_colleagues_later_stage_stays_however_often_i_undo(client, recruiter, admin, two):
    move(recruiter, two[0], Stage.DECLINED)
    theirs = move(admin, two[0], Stage.INTERVIEW)
    assert all("Not undone for Ines Lind" in z(client) for _ in range(2))
    assert "that was ada’s move" in client.post(f"/stage/{theirs}/undo/", headers=HTMX).text
    assert f"/stage/{theirs}/undo/" not in client.get(two[0].get_absolute_url()).text
    assert stages() == ["interview", "new"]


@pytest.mark.parametrize(
    ("merger", "said"), [("recruiter", "last action was a merge"), ("admin", "a merge since")]
)
def test_a_stage_from_before_a_merge_is_not_undone(client, recruiter, two, request, merger, said):
    move(recruiter, two[0], Stage.OFFER)
    move(recruiter, two[1], Stage.DECLINED)
    merge(request.getfixturevalue(merger), *(each.person_id for each in two))
    assert said in z(client)
    assert stages() == ["offer"]


def test_last_weeks_stage_is_out_of_its_reach(client, recruiter, two):
    move(recruiter, two[0], Stage.OFFER)
    StageChange.objects.update(changed_at=F("changed_at") - timedelta(weeks=1))
    assert "no recent stage" in z(client)


def test_only_its_writer_edits_a_note_and_only_from_its_current_text(client, recruiter, admin, two):
    own, other = (two[0].notes.create(text="Call\nback", written_by=user) for user in (recruiter, admin))
    form = {"was": "Call\r\nback", "text": "Called"}
    assert client.post(f"/notes/{other.pk}/edit/", form).status_code == 404
    assert "was changed" in client.post(f"/notes/{own.pk}/edit/", form, headers=HTMX).text
    assert "Not saved" in client.post(f"/notes/{own.pk}/edit/", form | {"text": "Again"}, headers=HTMX).text
    assert [note.text for note in two[0].notes.all()] == ["Call\nback", "Called"]
