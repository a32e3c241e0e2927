"""Every upload is accounted for."""

import json
import threading
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from extraction import nlp
from recruiter.intake import ledger, receiving
from recruiter.intake.unpacking import Incoming
from recruiter.models import Batch, Event, Opening, Resume, Upload
from tests.support.applicants import page, texts
from tests.support.files import resume_pdf, zip_of
from tests.support.steps import HTMX, send, work_off

FILES = {f"{number}.txt": f"Resume {number}".encode() for number in range(3)}


def test_an_upload_that_broke_off_says_so_until_it_is_sent_again(client, admin, opening):
    def two_of_three():
        yield from [Incoming(*each) for each in FILES.items()][:2]
        raise MemoryError

    with pytest.raises(MemoryError):
        receiving.receive(opening, two_of_three())
    client.force_login(admin)
    for address in ("/admin/recruiter/batch/", f"/openings/{opening.pk}/uploads/"):
        assert "2 arrived before it broke off" in client.get(address).text
    assert "This upload broke off" in client.get(f"/batches/{Batch.objects.get().pk}/").text

    def warned():
        return ["broke off" in client.get(each).text for each in (opening.get_absolute_url(), "/admin/")]

    send(opening, {"another.txt": b"Someone else"})
    assert warned() == [True, True]
    send(opening, FILES)
    assert warned() == [False, False]


def test_an_upload_whose_process_died_is_told_from_one_that_is_being_stored(opening):
    batch = Batch.objects.create(opening=opening, storing_at=timezone.now())
    assert str(ledger.tally_of(batch)).startswith("0 so far")
    Batch.objects.update(storing_at=timezone.now() - timedelta(minutes=3))
    assert ledger.tally_of(batch).broke_off


def test_every_ledger_is_linked_under_the_name_of_what_was_sent(client, recruiter, opening):
    for number in range(6):
        send(opening, {f"cv {number}.txt": b"One"})
    send(opening, {"Agency.zip": zip_of(FILES), "late.txt": b"Two"})
    client.force_login(recruiter)
    address = f"/openings/{opening.pk}/uploads/"
    assert texts(page(client, address), "tbody a") == [
        "Agency.zip and 1 more",
        *(f"cv {number}.txt" for number in reversed(range(6))),
    ]
    assert "All uploads (7)" in client.get(address, headers=HTMX).text
    assert Event.objects.filter(action="intake.upload", opening=opening).count() == 7


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["Week 1/cv.txt", "Week 2/cv.txt"], ["Week 1/cv.txt", "Week 2/cv.txt"]),
        (["x/cv.txt"], ["cv.txt"] * 2),
    ],
)
def test_a_dropped_folder_keeps_its_paths(client, recruiter, opening, paths, names):
    client.force_login(recruiter)
    files = [SimpleUploadedFile("cv.txt", data) for data in (b"One", b"Two")]
    client.post(f"/openings/{opening.pk}/upload/", {"resumes": files, "paths": json.dumps(paths)})
    assert list(Upload.objects.values_list("name", flat=True)) == names


@pytest.mark.django_db(transaction=True)
def test_a_double_click_loads_the_samples_once(admin, monkeypatch):
    monkeypatch.setattr("extraction.samples.dozen.sample_resumes", FILES.items)
    together, openings = threading.Barrier(2), []

    def click():
        together.wait()
        openings.append(receiving.receive_samples(admin))
        connection.close()

    threads = [threading.Thread(target=click) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (openings, Upload.objects.count()) == ([Opening.objects.get()] * 2, 3)


def test_an_openings_name_in_other_letters_makes_no_twin(client, admin, opening):
    client.force_login(admin)
    form = {"opening": "depot MANAGER", "resumes": SimpleUploadedFile("cv.txt", b"One")}
    client.post("/admin/recruiter/batch/add/", form)
    for address in ("/", "/admin/recruiter/opening/add/"):
        assert "with this name already" in client.post(address, {"name": "Depot Manager"}).text
    assert (Opening.objects.get(), opening.applications.count()) == (opening, 1)


def test_trying_again_is_offered_only_where_it_can_help(client, recruiter, opening, monkeypatch):
    batch = send(opening, {"locked.pdf": resume_pdf(password="secret")})
    work_off()
    client.force_login(recruiter)

    def offered():
        pages = (f"/batches/{batch.pk}/", batch.uploads.get().get_absolute_url())
        return {"Try again" in client.get(each).text for each in pages}

    assert offered() == {False}
    Resume.objects.update(refusal_code="too-slow")
    assert offered() == {True}
    Resume.objects.update(refusal_code="unsupported")
    monkeypatch.setattr(nlp, "VERSION", "0123456789ab")
    assert offered() == {True}
