import io
import json
import threading
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.files.storage import default_storage
from django.db.models.functions import Now
from kombu.exceptions import OperationalError
from PIL import Image

from extraction.reading.pictures import render_pages
from recruiter import tasks
from recruiter.config import logs
from recruiter.intake import receiving
from recruiter.models import Drawing, Extraction, Job, Person, Queue, Resume, Wakeup
from recruiter.processing import extracting, jobs, pictures
from recruiter.queues import attempt_next
from tests.support.files import resume_pdf
from tests.support.installation import wait_until
from tests.support.steps import messages, outcomes, reasons, send, work_off


def let_leases_run_out():
    Job.objects.update(due_at=Now())


def test_a_single_upload_passes_a_running_batch(opening):
    send(opening, {f"{number}.pdf": b"%d" % number for number in range(20)})
    jobs.claim(Queue.READ)
    single = send(opening, {"urgent.pdf": resume_pdf()})
    attempt_next(Queue.READ)
    assert outcomes(single) == {"urgent.pdf": "read"}


def test_retries_go_last_and_leave_a_worker_for_new_files(opening, settings):
    settings.WORKERS = 2
    send(opening, {"hangs.pdf": b"1", "hangs too.pdf": b"2", "good.pdf": b"3"})
    first, _ = jobs.claim(Queue.READ), jobs.claim(Queue.READ)
    let_leases_run_out()
    assert jobs.claim(Queue.READ).resume.original() == b"3"
    assert jobs.claim(Queue.READ) == first
    assert jobs.claim(Queue.READ) is None
    send(opening, {"new.pdf": b"4"})
    assert jobs.claim(Queue.READ).resume.original() == b"4"


def test_pictures_wait_in_their_own_queue(opening):
    send(opening, {"scan.png": b"\x89PNG\r\n\x1a\n..."})
    assert not attempt_next(Queue.READ)
    assert [wakeup.queue for wakeup in messages()] == ["ocr"]


def test_a_job_is_leased_to_one_worker_and_only_its_latest_attempt_saves(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    stalled = jobs.claim(Queue.READ)
    assert jobs.claim(Queue.READ) is None

    let_leases_run_out()
    latest = jobs.claim(Queue.READ)
    with pytest.raises(jobs.LeaseLost):
        extracting.attempt(stalled)
    extracting.attempt(latest)
    assert (Extraction.objects.count(), Job.objects.count()) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_a_living_worker_renews_its_lease(opening, monkeypatch):
    send(opening, {"cv.pdf": b"1"})
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=0.1))
    job = jobs.claim(Queue.READ)
    first, threads = Job.objects.get().due_at, threading.active_count()
    with jobs.keeping_lease(job):
        wait_until(lambda: Job.objects.get().due_at != first)
    wait_until(lambda: threading.active_count() <= threads)
    assert Job.objects.get().due_at > first


def test_a_file_that_keeps_killing_its_worker_is_refused_and_can_be_retried(client, recruiter, opening):
    batch = send(opening, {"cv.pdf": resume_pdf()})
    for _ in range(jobs.MAX_ATTEMPTS):
        jobs.claim(Queue.READ)
        let_leases_run_out()
    work_off()
    assert "crashed or ran out of time" in reasons(batch)["cv.pdf"]

    client.force_login(recruiter)
    client.post(f"/uploads/{batch.uploads.get().pk}/retry/")
    assert outcomes(batch) == {"cv.pdf": "waiting"}
    work_off()
    assert outcomes(batch) == {"cv.pdf": "read"}


def test_an_unexpected_error_is_named_and_sending_the_file_again_repairs_it(opening):
    batch = send(opening, {"cv.pdf": resume_pdf()})
    default_storage.delete(Resume.objects.get().original_path)
    work_off()
    assert "No such file" in reasons(batch)["cv.pdf"]

    send(opening, {"cv.pdf": resume_pdf()})
    work_off()
    assert outcomes(batch) == {"cv.pdf": "read"}


def test_the_log_never_quotes_an_error_that_quotes_the_resume(opening, monkeypatch, caplog):
    monkeypatch.setattr(extracting, "run_readers", lambda document, skills: int(document.text))
    send(opening, {"cv.pdf": resume_pdf()})
    attempt_next(Queue.READ)
    (line,) = map(logs.Formatter().format, caplog.records)
    assert (json.loads(line)["error"], json.loads(line)["resume"]) == ("ValueError", Resume.objects.get().pk)
    assert "Maren" not in line


def test_nothing_is_written_for_a_person_who_was_deleted_during_the_reading(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    job = jobs.claim(Queue.READ)
    assert job.resume
    Person.objects.all().delete()
    with pytest.raises(jobs.LeaseLost):
        extracting.attempt(job)
    assert not Extraction.objects.exists()


def test_no_picture_is_written_for_a_person_who_was_deleted_during_the_drawing(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    attempt_next(Queue.READ)
    drawing = jobs.claim_first(Drawing.objects.all())
    picture = drawing.resume.picture_path(1)
    Person.objects.all().delete()
    with pytest.raises(jobs.LeaseLost):
        pictures.attempt(drawing)
    assert not default_storage.exists(picture)


def test_pages_are_drawn_after_the_batch_is_read_unless_someone_is_looking(opening):
    send(opening, {f"{name}.pdf": resume_pdf(name) for name in ("Ana Lind", "Ben Nair", "Cai Ito")})
    attempt_next(Queue.READ)
    attempt_next(Queue.READ)
    first, second = Resume.objects.filter(status="read").order_by("pk")
    assert Drawing.objects.count() == 2

    jobs.add_drawing(second, wanted=True)
    attempt_next(Queue.READ)
    assert [default_storage.exists(each.picture_path(2)) for each in (first, second)] == [False, True]
    assert Job.objects.count() == 1


def test_a_picture_that_no_worker_draws_is_asked_for_again_later(client, recruiter, resume, monkeypatch):
    monkeypatch.setattr("recruiter.display.pictures.PATIENCE", 0)
    default_storage.delete(resume.picture_path(1))
    client.force_login(recruiter)
    assert client.get(f"/resumes/{resume.pk}/pages/3.webp").status_code == 404
    assert client.get(f"/resumes/{resume.pk}/pages/1.webp").status_code == 503
    work_off()
    assert client.get(f"/resumes/{resume.pk}/pages/1.webp").status_code == 200


def test_a_scanned_pdf_is_handed_to_the_ocr_queue(opening):
    scan = io.BytesIO()
    Image.open(io.BytesIO(next(render_pages(resume_pdf())))).save(scan, "PDF")
    send(opening, {"scan.pdf": scan.getvalue()})
    work_off(Queue.READ)
    assert [(job.queue, job.attempts) for job in Job.objects.all()] == [("ocr", 0)]
    work_off()
    assert "Harlow Freight" in Extraction.objects.get().text


def test_a_resume_keeps_its_facts_when_extracting_again_fails(resume):
    before = resume.facts.count()
    default_storage.delete(resume.original_path)
    receiving.extract_again([resume.pk])
    work_off()
    resume.refresh_from_db()
    assert (resume.status, resume.facts.count(), resume.refusal_code) == ("read", before, "reader-failed")


def test_the_sweeper_sends_again_for_lost_messages_and_dead_workers_only(opening):
    send(opening, {"a.pdf": b"1", "b.pdf": b"2"})
    Wakeup.objects.all().delete()
    jobs.claim(Queue.READ)
    tasks.sweep()
    assert messages().count() == 0

    Job.objects.filter(leased=False).update(sent_at=Now() - 2 * tasks.RESEND_AFTER)
    tasks.sweep()
    assert messages().count() == 1

    let_leases_run_out()
    tasks.sweep()
    tasks.sweep()
    assert messages().count() == 2


def test_one_message_keeps_a_reader_going_until_nothing_is_left(opening, settings):
    settings.WORKERS = 2
    send(opening, {f"{number}.pdf": b"%d" % number for number in range(5)})
    Wakeup.objects.all().delete()
    Job.objects.update(sent_at=None)
    tasks.wake_workers()
    assert messages().count() == 2

    with patch.object(tasks, "TURN", 0):
        tasks.work(Queue.READ)
    assert (Job.objects.count(), messages().count()) == (4, 3)
    with patch.object(tasks, "TURN", 3600):
        tasks.work(Queue.READ)
    assert (Job.objects.count(), messages().count()) == (0, 3)


def test_a_broker_that_is_down_is_asked_once_and_loses_no_file(opening):
    with patch.object(tasks.work, "apply_async", side_effect=OperationalError) as publish:
        batch = send(opening, {"a.pdf": b"1", "b.pdf": b"2", "c.pdf": b"3"})
    assert publish.call_count == 1
    assert list(outcomes(batch).values()) == ["waiting"] * 3
    tasks.sweep()
    assert messages().exists()
