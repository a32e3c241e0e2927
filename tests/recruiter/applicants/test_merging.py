"""A merge says what it will do, and can be undone exactly."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
from django.db import connection, transaction
from django.test import Client

from recruiter.accounts import permissions, teams
from recruiter.applicants import people, separating, triage
from recruiter.models import Application, Distinction, FormerApplication, Merge, Note, Person, Role, Stage
from tests.support.applicants import page, texts
from tests.support.built_facts import person, resume_of
from tests.support.installation import wait_until
from tests.support.snapshots import applicants_now
from tests.support.steps import HTMX, merge


def set_stage(user, application, stage):
    triage.set_stage(user, Application.objects.filter(pk=application.pk), stage)


@pytest.fixture
def pair(client, recruiter, manager, opening):
    """Ines has an offer. Tomas is declined, has a note and an answer, and is shared."""
    client.force_login(recruiter)
    ines, tomas = (person(opening, name, "desk@example.org") for name in ("Ines Lind", "Tomas Berg"))
    set_stage(recruiter, ines, Stage.OFFER)
    set_stage(recruiter, tomas, Stage.DECLINED)
    tomas.notes.create(text="Was rude on the phone", written_by=recruiter)
    column = opening.columns.create(kind="skill", text="SQL")
    tomas.overrides.create(column=column, stated=True, decided_by=recruiter)
    teams.share(recruiter, [tomas], teams.managers(opening))
    triage.mark_seen(recruiter, tomas)
    return ines, tomas


def post_merge(client, pair, **answers):
    form = {"decision": "same", "person": [each.person_id for each in pair], **answers}
    return client.post(f"/openings/{pair[0].opening_id}/merge/", form, follow=True)


def answers(pair, stage="declined", share="yes"):
    manager = teams.managers(pair[0].opening).get()
    return {"name": pair[1].person_id, f"stage-{manager.opening_id}": stage, f"share-{manager.pk}": share}


def asked(response):
    return texts(lxml.html.fromstring(response.text), "legend")


def test_a_merge_asks_where_the_two_differ_and_does_as_it_is_told(client, admin, manager, opening, pair):
    questions = [
        "Which name is right?",
        "Which stage in Depot manager?",
        "milo was given only one of the two. May they see both?",
    ]
    assert asked(client.get(f"/openings/{opening.pk}/merges/")) == questions
    assert (asked(post_merge(client, pair)), Person.objects.count()) == (questions, 2)

    done = post_merge(client, pair, **answers(pair, "offer", "no"))
    assert "Merged into one person, Tomas Berg, at Offer" in done.text
    merged = Application.objects.get()
    assert [rows.count() for rows in (merged.uploads, merged.notes, merged.overrides)] == [2, 1, 1]
    assert not permissions.applications(manager)
    assert (
        client.get(pair[1].get_absolute_url(), {"stage": "new"}).url
        == f"/applications/{merged.pk}/?stage=new"
    )
    assert "Nothing was changed" in post_merge(client, pair, **answers(pair)).text


@pytest.mark.parametrize("share", ["yes", "no"])
@pytest.mark.parametrize("taken_out", [0, 1])
def test_taking_either_file_out_again_leaves_both_as_they_were(client, manager, pair, share, taken_out):
    before, upload = applicants_now(), pair[taken_out].uploads.get()
    post_merge(client, pair, **answers(pair, share=share))
    client.post(f"/uploads/{upload.pk}/separate/")
    assert applicants_now() == before
    assert list(permissions.applications(manager)) == [pair[1]]
    bundle = client.get(f"/applications/{pair[0].pk}/personal-data.zip").getvalue()
    assert b"rude" not in zipfile.ZipFile(io.BytesIO(bundle)).read("data.json")


def test_merges_of_merges_are_undone_one_by_one(client, recruiter, opening, pair):
    third, fourth = person(opening, "Cai Ito"), person(opening, "Dara Quinn")
    people.tell_apart(recruiter, third.person_id, fourth.person_id)
    states = [applicants_now()]
    for first, second in [(pair[1], third), pair]:
        merge(recruiter, first.person_id, second.person_id)
        states.append(applicants_now())
    for application, before in zip(pair, reversed(states[:-1]), strict=True):
        (button,) = page(client, application.get_absolute_url()).cssselect("[name=merge]")
        client.post(f"/applications/{application.pk}/undo-merge/", {"merge": button.get("value")})
        assert applicants_now() | {"Seen": None} == before | {"Seen": None}  # the page was opened
    told_apart = set(Distinction.objects.values_list("first", "second"))
    assert [first for first, second in told_apart if second == fourth.person_id] == [third.person_id]


def test_what_was_done_after_the_merge_is_asked_about(client, recruiter, pair):
    post_merge(client, pair, **answers(pair))
    set_stage(recruiter, pair[0], Stage.INTERVIEW)
    note = pair[0].notes.create(text="Free on Friday", written_by=recruiter)
    address = f"/uploads/{pair[0].uploads.last().pk}/separate/"
    assert asked(client.post(address)) == [
        "Depot manager: rosa wrote “Free on Friday”",
        "Depot manager: rosa set the stage Interview",
    ]
    change = pair[0].stage_changes.first()
    client.post(address, {f"note-{note.pk}": "both", f"stagechange-{change.pk}": "rest"})
    now = [(each.stage, each.notes.count()) for each in Application.objects.order_by("pk")]
    assert now == [("interview", 1), ("declined", 2)]
    client.post("/stage/undo/")
    assert Application.objects.get(pk=pair[0].pk).stage == "offer"


def test_a_merge_that_recorded_nothing_asks_about_everything(client, recruiter, manager, pair):
    post_merge(client, pair, **answers(pair))
    merged = Application.objects.get()
    for model in (Merge, FormerApplication):
        model.objects.all().delete()
    for rows in (merged.notes, merged.stage_changes, merged.overrides):
        rows.update(files=None)
    leaving = [merged.uploads.last().resume_id]
    with pytest.raises(people.Unanswered) as raised:
        separating.separate(recruiter, leaving)
    questions = raised.value.questions
    assert len(questions) == 5
    separating.separate(
        recruiter, leaving, {q.name: "rest" if "Offer" in q.text else "leaving" for q in questions}
    )
    tomas = permissions.applications(manager).get()
    assert (tomas.person.name, tomas.stage, tomas.notes.count()) == ("Tomas Berg", "declined", 1)
    assert Application.objects.get(pk=merged.pk).stage == "offer"


@pytest.mark.parametrize("ending", ["unshared", "promoted"])
def test_a_share_that_was_ended_does_not_come_back_with_a_separation(
    client, recruiter, manager, opening, pair, ending
):
    leaving = resume_of(pair[1]).pk
    post_merge(client, pair, **answers(pair))
    if ending == "unshared":
        client.post("/unshare/", {"application": pair[0].pk})
    else:
        for role in (Role.RECRUITER, Role.MANAGER):
            teams.set_role(opening, manager, role)
    separating.separate(recruiter, [leaving])
    assert not permissions.applications(manager)


def test_any_two_can_be_merged_by_hand_and_two_people_can_be_taken_back(client, recruiter, opening, pair):
    address, stranger = f"/openings/{opening.pk}/merges/", person(opening, "Cai Ito")
    (link,) = page(client, address, application=pair[0].pk, find="ito").cssselect("a.strong")
    assert texts(page(client, address + link.get("href")), ".side h2") == ["Ines Lind", "Cai Ito"]
    post_merge(client, (pair[0], stranger), name=pair[0].person_id)
    assert Application.objects.get(uploads__name="Cai Ito.txt").stage == "offer"

    post_merge(client, pair, decision="different")
    assert texts(page(client, address), "[name=decision]") == ["Take back"]
    post_merge(client, pair, decision="unsure")
    assert texts(page(client, address), "[name=decision]") == ["Two people", "Merge"]


def test_what_is_sent_during_a_merge_lands_or_says_why_not(transactional_db, recruiter, pair):
    ines, tomas = pair
    requests = [
        ("/stage/", {"application": tomas.pk, "stage": "interview"}),
        ("/share/", {"application": tomas.pk}),
        (
            f"/openings/{ines.opening_id}/merge/",
            {"decision": "different", "person": [ines.person_id, tomas.person_id]},
        ),
        (f"/applications/{tomas.pk}/notes/", {"text": "Rang back"}),
    ]
    clients, files = [Client() for _ in requests], [resume_of(tomas).pk]
    for each in clients:
        each.force_login(recruiter)

    def send(client, request):
        try:
            return client.post(*request, headers=HTMX).text
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool, transaction.atomic():
        merge(recruiter, ines.person_id, tomas.person_id)
        answered = pool.map(send, clients, requests)
        with connection.cursor() as cursor:
            wait_until(
                lambda: cursor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount == len(requests)
            )
    stage, share, apart, _ = answered
    assert "Nothing was changed: an applicant was merged into Ines Lind" in stage
    assert "Nothing was changed" in share
    assert "were merged a moment ago" in apart
    assert Note.objects.values_list("application", "files").get(text="Rang back") == (ines.pk, files)
