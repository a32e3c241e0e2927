import pytest
from django.db import connection

from recruiter.accounts import teams
from recruiter.applicants import people
from recruiter.models import Application, Person, Role
from tests.support.files import email_of, resume_pdf
from tests.support.steps import apply, send, work_off


@pytest.fixture
def twice(opening, client, recruiter):
    client.force_login(recruiter)
    return apply(opening, "Maren Okafor"), apply(opening, "Maren O. Okafor", email="Maren@Example.org")


def suggested(user, opening):
    return [each.reasons for each in people.suggestions(user, opening.applications.all())]


def decide(client, decision, *applications):
    opening, ids = applications[0].opening, [each.person_id for each in applications]
    return client.post(
        f"/openings/{opening.pk}/merge/", {"decision": decision, "person": ids, "name": ids[0]}, follow=True
    )


def test_the_same_email_or_phone_suggests_a_merge_and_merges_nothing(client, recruiter, opening, twice):
    apply(opening, "Tomas Lind", phone="+44 113 496 0123")
    apply(opening, "T. Lind", email="lind@example.net", phone="0113 496 0123")
    apply(opening, "Priya Nair")
    assert [[why[:10] for why in each] for each in suggested(recruiter, opening)] == [
        ["Same email"],
        ["Same phone"],
    ]
    assert Person.objects.count() == 5
    page = client.get(f"/openings/{opening.pk}/merges/").text
    assert "Maren O. Okafor.pdf" in page
    assert "Priya" not in page
    assert "May be the same person" in client.get(twice[0].get_absolute_url()).text


def test_an_agencys_address_suggests_nothing(recruiter, opening, twice, monkeypatch):
    monkeypatch.setattr(people, "MOST_ALIKE", 2)
    assert suggested(recruiter, opening)
    apply(opening, "Tomas Lind", email="maren@example.org")
    assert not suggested(recruiter, opening)


def test_contacts_are_looked_up_by_their_index(db):
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    assert "fact_contact" in people.contacts().filter(contact="maren@example.org").explain()


def test_a_resume_and_its_covering_letter_are_suggested_and_open_on_the_resume(client, recruiter, opening):
    files = {"cv.pdf": resume_pdf(), "letter.txt": b"Dear Rosa, I would like to apply."}
    batch = send(opening, {"mail.eml": bytes(email_of(files))})
    work_off()
    assert suggested(recruiter, opening) == [["Attached to the same email"]]
    client.force_login(recruiter)
    decide(client, "same", *(each.application for each in batch.uploads.all()))
    page = client.get(Application.objects.get().get_absolute_url()).text
    assert "Harlow Freight" in page
    assert "letter.txt" in page


def test_two_people_told_apart_are_not_suggested_again(client, recruiter, opening, twice):
    decide(client, "different", *twice)
    assert not suggested(recruiter, opening)
    assert Person.objects.count() == 2


def test_a_file_can_be_taken_out_of_a_wrong_merge(client, recruiter, opening, twice):
    upload = twice[1].uploads.get()
    decide(client, "same", *twice)
    assert "a person of its own" in client.post(f"/uploads/{upload.pk}/separate/", follow=True).text
    files = {each.person.name: each.uploads.get().name for each in opening.applications.all()}
    assert files == {name: f"{name}.pdf" for name in ("Maren Okafor", "Maren O. Okafor")}
    assert not suggested(recruiter, opening)
    assert "only file" in client.post(f"/uploads/{upload.pk}/separate/", follow=True).text


def test_a_suggestion_reaches_only_into_the_recruiters_own_openings(client, recruiter, outsider, opening):
    here, there = apply(opening, "Maren Okafor"), apply(outsider.memberships.get().opening, "Maren Lind")
    client.force_login(recruiter)
    assert not suggested(recruiter, opening)
    decide(client, "same", here, there)
    assert Person.objects.count() == 2

    teams.set_role(there.opening, recruiter, Role.RECRUITER)
    assert suggested(recruiter, opening)
    decide(client, "same", here, there)
    assert Person.objects.get().applications.count() == 2


def test_a_merge_that_would_change_another_teams_opening_is_left_to_an_admin(client, outsider, twice):
    for upload in (each.uploads.get() for each in twice):
        send(outsider.memberships.get().opening, {upload.name: upload.resume.original()})
    assert "Ask an admin" in decide(client, "same", *twice).text
    assert Application.objects.count() == 4


def test_a_merge_that_would_rename_another_teams_applicant_is_left_to_an_admin(client, outsider, twice):
    send(outsider.memberships.get().opening, {"cv.pdf": twice[1].uploads.get().resume.original()})
    assert "Ask an admin" in decide(client, "same", *twice).text
    assert Person.objects.count() == 2


def test_a_merge_that_leaves_another_teams_applicant_as_they_were_is_allowed(client, outsider, twice):
    send(outsider.memberships.get().opening, {"cv.pdf": twice[0].uploads.get().resume.original()})
    decide(client, "same", *twice)
    assert Person.objects.get().name == "Maren Okafor"
