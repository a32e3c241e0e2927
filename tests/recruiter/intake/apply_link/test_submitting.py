import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client

from recruiter.intake import ledger
from recruiter.intake.apply_link import forms, links
from recruiter.models import Application, Event, Opening, Resume, Submission, log
from recruiter.openings import life
from recruiter.views import apply_link
from tests.support.applicants import page, resume_text, texts
from tests.support.apply_link import ADVERT, NOTICE, send_form
from tests.support.files import zip_of
from tests.support.steps import send, work_off
from tests.support.traces import stored


def test_the_form_makes_an_applicant_and_records_the_notice_that_it_showed(client, link, opening, recruiter):
    form = page(client, link)
    assert (form.get_element_by_id("advert").text, texts(form, ".notice .written")) == (ADVERT, [NOTICE])
    links.write_notice(recruiter, opening, "Now for a year.")

    shown = form.forms[0].fields["notice"]
    received = send_form(link, " Ines \u202e Lind ", data=b"Skills\nSQL", notice=shown).text
    assert "We have your application" in received
    assert (NOTICE in received, "Now for a year" in received) == (True, False)
    send_form(link, "李明", notice=page(client, link).forms[0].fields["notice"])
    work_off()

    recorded = Submission.objects.order_by("pk").values_list("resume__person__name", "notice__version")
    assert list(recorded) == [("Ines Lind", 1), ("李明", 2)]
    assert str(ledger.tally(ledger.uploads_to(opening))) == "2 sent: 2 read, 0 duplicate, 0 refused"
    assert [each.details["notice"] for each in Event.objects.filter(action=log.Action.APPLIED)] == [2, 1]
    client.force_login(recruiter)
    assert "The applicant, by the apply link" in client.get(f"/openings/{opening.pk}/uploads/").text


def test_what_is_wrong_is_said_and_what_was_typed_is_kept(link, monkeypatch):
    monkeypatch.setattr(apply_link, "LARGEST_REQUEST", forms.LARGEST_FILE + 10_000)
    faults = [
        ({"name": " "}, 400, "Enter your name."),
        ({"name": "12345"}, 400, "in letters"),
        ({"name": "n" * 151}, 400, "151 characters"),
        ({"email": "ines@"}, 400, "such as name@example.com"),
        ({"data": b""}, 400, "The file is empty"),
        ({"data": zip_of({"cv.txt": b"Ines"})}, 400, "cannot be read"),
        ({"notice": 7}, 400, "Read the privacy notice"),
        ({"notice": "one"}, 400, "Read the privacy notice"),
        ({"data": b"a" * (forms.LARGEST_FILE + 1)}, 400, "larger than 10 MB"),
        ({"data": b"a" * (forms.LARGEST_FILE + 10_000)}, 413, "larger than 10 MB"),
    ]
    for fault, status, said in faults:
        response = send_form(link, **fault)
        assert (response.status_code, said in response.text) == (status, True), said
        assert status == 413 or 'value="ines@' in response.text
    assert (Resume.objects.count(), stored()) == (0, set())
    assert send_form(link, data=b"Ines Lind\n".ljust(forms.LARGEST_FILE)).status_code == 200


def test_a_fault_of_the_storage_is_no_success(link, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(default_storage, "save", full)
    response = send_form(link)
    assert (response.status_code, "could not store your file" in response.text) == (503, True)
    assert not Application.objects.exists()


def test_the_answer_is_the_same_whoever_has_applied(link, opening):
    def answer():
        response = send_form(link)
        return response.status_code, response.text, response.serialize_headers(), list(response.cookies)

    blank, first = Client().get(link).text, answer()
    assert answer() == first
    assert opening.applications.count() == 1

    opening.applications.get().person.delete()
    send(opening, {"cv.txt": resume_text("Ines Lind")})
    send_form(link, "Someone Else", "ines@example.org")
    assert (Client().get(link).text, answer()) == (blank, first)


@pytest.mark.django_db(transaction=True)
def test_a_double_click_makes_one_applicant(link):
    def click(name):
        try:
            return send_form(link, name).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(click, ["Ines Lind", "Ines Lind", "Tomas Nair", "Ines Lind"])) == [200] * 4
    assert sorted(Application.objects.values_list("person__name", flat=True)) == ["Ines Lind", "Tomas Nair"]


def test_the_link_closes_with_the_opening(client, link, opening, recruiter):
    for status in (Opening.Status.CLOSED, Opening.Status.ARCHIVED):
        life.set_status(recruiter, opening, status)
        late = send_form(link)
        assert (client.get(link).status_code, late.status_code) == (410, 410)
        assert "was not kept" in late.text
    assert not Application.objects.exists()
    life.set_status(recruiter, opening, Opening.Status.OPEN)
    assert send_form(link).status_code == 200

    links.turn_off(recruiter, opening)
    assert (client.get(link).status_code, send_form(link, "Tomas Nair").status_code) == (404, 404)
    assert opening.name not in client.get(link).text


def test_an_opening_that_closes_while_the_file_is_on_its_way_takes_nothing(
    link, opening, recruiter, monkeypatch
):
    def close_meanwhile(_):
        life.set_status(recruiter, opening, Opening.Status.CLOSED)
        return "txt"

    monkeypatch.setattr(forms, "sniff", close_meanwhile)
    assert (send_form(link).status_code, Application.objects.count()) == (410, 0)
