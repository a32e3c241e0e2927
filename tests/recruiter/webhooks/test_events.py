"""What is announced, and when."""

import io
import json
import zipfile

import pytest

from recruiter.applicants import merging, separating, triage
from recruiter.intake import receiving, set_aside
from recruiter.models import Application, Delivery, Opening, Stage, log
from recruiter.models.connections import webhooks
from recruiter.privacy import bundle, erasing, retention
from tests.support.applicants import apply, resume_text
from tests.support.receiver import Receiver, deliver
from tests.support.steps import merge, send, work_off
from tests.support.traces import let_days_pass, sweep_until_idle

LETTER = b"Dear Rosa,\nI love forklifts, and ran the depot at Calder Mills.\nYours sincerely,\nIvo Brandt"


def ids(application):
    return {"opening_id": application.opening_id, "application_id": application.pk}


def read(upload):
    return ids(upload.application) | {"resume_id": upload.resume_id}


def move(user, application, stage):
    return triage.set_stage(user, Application.objects.filter(pk=application.pk), stage)


def arrives(opening, name):
    return send(opening, {"cv.txt": resume_text(name)}).uploads.get()


def test_an_applicants_life_is_told_in_ids(receiver, recruiter, opening):
    ines = apply(opening, "Ines Quillfeather")
    upload = ines.uploads.get()
    (change,) = move(recruiter, ines, Stage.INTERVIEW)
    move(recruiter, ines, Stage.INTERVIEW)
    triage.undo(recruiter, opening.applications.all(), change.move)
    deliver()
    assert receiver.heard("resume.read") == [read(upload)]
    assert receiver.heard("stage.set") == [ids(ines) | {"stage": each} for each in ("interview", "new")]

    move(recruiter, ines, Stage.DECLINED)
    erasing.erase(recruiter, [ines.person_id])
    assert list(Delivery.objects.values_list("event", flat=True)) == ["person.erased"]
    deliver()
    assert receiver.heard("person.erased") == [ids(ines)]
    assert len(receiver.requests) == 4
    assert "quillfeather" not in str(receiver.requests).lower()


def test_a_resume_is_announced_once_for_each_opening(receiver, recruiter, opening):
    first, _ = (arrives(opening, "Ines Lind") for _ in range(2))
    batch = send(opening, {"letter.txt": LETTER, "broken.pdf": b"%PDF-1.4 and no more"})
    work_off()
    arrives(opening, "Ines Lind")
    elsewhere = arrives(Opening.objects.create(name="Night porter"), "Ines Lind")
    receiving.extract_again([first.resume_id])
    work_off()
    deliver()
    assert receiver.heard("resume.read") == [read(first), read(elsewhere)]

    letter = batch.uploads.get(name="letter.txt")
    set_aside.keep(recruiter, letter)
    work_off()
    deliver()
    assert receiver.heard("resume.read")[2:] == [read(letter)]


def test_an_event_and_its_cause_are_stored_together_or_not_at_all(receiver, recruiter, opening, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("broke")

    upload = arrives(opening, "Ines Lind")
    with monkeypatch.context() as patch:
        patch.setattr(log, "record", fail)
        with pytest.raises(RuntimeError):
            move(recruiter, upload.application, Stage.INTERVIEW)
    assert not Delivery.objects.exists()

    monkeypatch.setattr(webhooks, "_announce", fail)
    with pytest.raises(RuntimeError):
        move(recruiter, upload.application, Stage.INTERVIEW)
    with pytest.raises(RuntimeError):
        erasing.erase(recruiter, [upload.application.person_id])
    work_off()
    application = Application.objects.get()
    assert (application.stage, application.person.resumes.get().extraction) == (Stage.NEW, None)


def test_each_webhook_hears_only_its_events(receiver, recruiter, opening):
    with Receiver() as other:
        other.subscribe(["person.erased"])
        application = arrives(opening, "Ines Lind").application
        move(recruiter, application, Stage.OFFER)
        deliver()
        erasing.erase(recruiter, [application.person_id])
        deliver()
    assert (len(receiver.requests), len(other.requests)) == (2, 1)
    assert other.heard("person.erased") == [ids(application)]


def test_a_merged_person_is_erased_under_every_id(receiver, recruiter, opening):
    kept, going = (arrives(opening, name).application for name in ("Ines Lind", "Ines Marsh"))
    move(recruiter, going, Stage.OFFER)
    merging.merge(recruiter, kept.person_id, going.person_id, {f"stage-{opening.pk}": Stage.OFFER})
    deliver()
    assert receiver.heard("stage.set") == [ids(each) | {"stage": "offer"} for each in (going, kept)]
    erasing.erase(recruiter, [kept.person_id])
    assert not Delivery.objects.filter(event="stage.set").exists()
    deliver()
    assert receiver.heard("person.erased") == [ids(kept), ids(going)]


def test_an_id_that_someone_else_goes_by_is_not_called_erased(receiver, recruiter, opening):
    first, second, third = (arrives(opening, f"Ines {name}") for name in ("Lind", "Marsh", "Nair"))
    for other in (third, second):
        merge(recruiter, first.application.person_id, other.application.person_id)
    separating.separate(recruiter, [first.resume_id, second.resume_id])
    leaving, staying = (Application.objects.get(uploads=each) for each in (first, third))
    assert leaving.former.filter(former_id=staying.pk).exists()
    erasing.erase(recruiter, [leaving.person_id])
    deliver()
    assert receiver.heard("person.erased") == [ids(leaving)]


def test_an_access_request_lists_deliveries_and_expiry_ends_them(receiver, admin, opening):
    ines, other = (arrives(opening, name).application for name in ("Ines Lind", "Tomas Nair"))
    triage.set_stage(admin, opening.applications.all(), Stage.OFFER)
    deliver()
    bundle.write(admin, ines.person, output := io.BytesIO())
    with zipfile.ZipFile(output) as archive:
        (listed,) = json.loads(archive.read("data.json"))["applications"][0]["webhook_deliveries"]
        assert "was queued for 127.0.0.1 (delivered)" in archive.read("index.html").decode()
    assert (listed["event"], listed["to"]) == ("Stage set", "127.0.0.1")

    let_days_pass(opening, 31)
    retention.change(admin, opening, days=30, legal_hold=False)
    sweep_until_idle()
    deliver()
    assert sorted(receiver.heard("person.erased"), key=lambda each: each["application_id"]) == [
        ids(ines),
        ids(other),
    ]
    assert not Delivery.objects.exclude(event="person.erased").exists()
