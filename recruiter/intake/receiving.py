"""Files into an opening. Each one gets its line in the ledger, whatever happens to it."""

import hashlib
import math
import time
from collections.abc import Iterable
from itertools import chain, count
from typing import IO

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils import timezone

from extraction.reading.sniff import sniff
from recruiter import tasks
from recruiter.accounts import permissions, teams
from recruiter.indexing import masks
from recruiter.intake import ledger
from recruiter.intake.unpacking import Incoming, unpack
from recruiter.models import Application, Batch, Opening, Person, Resume, Upload, log
from recruiter.models.connections import webhooks
from recruiter.processing import jobs

SAMPLE_OPENING = "Sample resumes (fictional)"
NOT_STORED = "The server could not store the file"
WAKE_EVERY = 0.2  # seconds, while a batch is being stored


def receive(opening: Opening, files: Iterable[Incoming], *, sent_by: User | None = None) -> Batch:
    """Each file is committed by itself, so reading starts while the rest are still being stored."""
    batch = Batch.objects.create(opening=opening, sent_by=sent_by, storing_at=timezone.now())
    log.record(log.Action.UPLOADED, sent_by, opening=opening.pk, batch=batch.pk)
    try:
        _store_all(batch, files)
        batch.complete = True
    finally:
        batch.storing_at = None
        batch.save(update_fields=["complete", "storing_at"])
    return batch


def _store_all(batch: Batch, files: Iterable[Incoming]) -> None:
    wake_at = 0.0
    for position, incoming in enumerate(files):
        if batch.storing_at and timezone.now() - batch.storing_at > ledger.SILENCE / 10:
            batch.storing_at = timezone.now()
            batch.save(update_fields=["storing_at"])
        reason = incoming.reason
        if not reason:
            try:
                _store(batch, incoming, position)
            except OSError as error:
                reason = f"{NOT_STORED} ({error.strerror}). Tell an admin."
        if reason:
            Upload.objects.create(batch=batch, name=incoming.name, reason=reason)
        if time.monotonic() >= wake_at:
            # A broker that is down takes seconds to say so. After once, the rest is left to the sweeper.
            wake_at = time.monotonic() + WAKE_EVERY if tasks.wake_workers() else math.inf
    if wake_at < math.inf:
        tasks.wake_workers()


@transaction.atomic
def receive_all_or_none(opening: Opening, files: Iterable[Incoming], *, sent_by: User | None = None) -> Batch:
    """For a caller that tries again. A fault of the storage raises OSError, and refuses no file."""
    batch = Batch.objects.create(opening=opening, sent_by=sent_by, complete=True)
    log.record(log.Action.UPLOADED, sent_by, opening=opening.pk, batch=batch.pk)
    for position, incoming in enumerate(files):
        if incoming.reason:
            Upload.objects.create(batch=batch, name=incoming.name, reason=incoming.reason)
        else:
            _store(batch, incoming, position)
    transaction.on_commit(tasks.wake_workers, robust=True)
    return batch


def receive_uploaded(opening: Opening, files: Iterable[tuple[str, IO[bytes]]], *, sent_by: User) -> Batch:
    unpacked = chain.from_iterable(unpack(path, file) for path, file in files)
    return receive(opening, unpacked, sent_by=sent_by)


def receive_samples(user: User) -> Opening:
    """A second click finds the opening made, and adds nothing."""
    from extraction.samples.dozen import sample_resumes  # loads a PDF writer, which nothing else here needs

    # Someone else's sample opening may hold real resumes by now, so nobody joins it this way.
    names = chain([SAMPLE_OPENING], (f"{SAMPLE_OPENING} {number}" for number in count(2)))
    taken = Opening.objects.exclude(pk__in=permissions.recruiting(user))
    with transaction.atomic():
        teams.lock_opening_names()
        name = next(name for name in names if not taken.filter(name__iexact=name).exists())
        if made := Opening.named(name):
            return made
        opening = teams.create_opening(user, name)
    receive(opening, (Incoming(name, data) for name, data in sample_resumes()), sent_by=user)
    return opening


def extract_again(resume_ids: Iterable[int], *, by: User | None = None) -> None:
    """Queues resumes again, refused ones too. One that was read keeps its facts until the new ones are in."""
    for position, pk in enumerate(resume_ids):
        with transaction.atomic():
            if resume := Resume.objects.select_for_update().filter(pk=pk).first():
                _queue(resume, position)
                # It may be waiting behind every upload, after an upgrade.
                resume.jobs.filter(extraction=None, position__gt=position).update(position=position)
                log.record(log.Action.EXTRACTED_AGAIN, by, resume=pk)
    tasks.wake_workers()


@transaction.atomic
def _store(batch: Batch, incoming: Incoming, position: int) -> None:
    resume, is_new = _locked_resume(incoming.data)
    # A waiting resume that is stored already may be in a worker's hands, so it is left alone.
    to_be_read = is_new or resume.status == Resume.Status.REFUSED or not resume.uploads.exists()
    first = None
    if is_new:
        application = Application.objects.create(opening=batch.opening, person_id=resume.person_id)
    else:
        application, _ = Application.objects.get_or_create(opening=batch.opening, person_id=resume.person_id)
        first = application.uploads.filter(resume=resume, duplicate_of=None).first()
    Upload.objects.create(
        batch=batch,
        name=incoming.name,
        resume=resume,
        application=application,
        email=incoming.email,
        duplicate_of=first,
    )
    if to_be_read:
        _queue(resume, position)
    if resume.status == Resume.Status.READ and not first:  # for another opening, earlier
        webhooks.announce_read(application.uploads.filter(resume=resume))
        masks.update(resume.person_id)
    if to_be_read or not default_storage.exists(resume.original_path):
        # Last, so that a statement that fails leaves no file without a row, which erasure would not find.
        default_storage.save(resume.original_path, ContentFile(incoming.data))


def _locked_resume(data: bytes) -> tuple[Resume, bool]:
    """Finds or creates the resume with this content, and locks it. Also returns whether it is new."""
    sha256 = hashlib.sha256(data).hexdigest()
    known = Resume.objects.select_for_update().filter(sha256=sha256, sender="")
    if resume := known.first():
        return resume, False
    try:
        with transaction.atomic():
            person = Person.objects.create()
            return Resume.objects.create(
                person=person, sha256=sha256, size=len(data), format=sniff(data)
            ), True
    except IntegrityError:  # the same file arrived twice at once
        return known.get(), False


def _queue(resume: Resume, position: int) -> None:
    if resume.status == Resume.Status.REFUSED:
        resume.status, resume.refusal_code, resume.reason = Resume.Status.WAITING, "", ""
        resume.save()
    jobs.add_extraction(resume, position=position)
