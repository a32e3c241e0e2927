"""Makes an applicant of a filled-in form.

Nothing in the form proves who sent it. So it always makes a new person, with a copy of the file that is
theirs alone, and only a recruiter's merge joins them to anyone else.
"""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from recruiter import tasks
from recruiter.indexing.store import typed_words
from recruiter.intake.apply_link import limits, links
from recruiter.intake.apply_link.forms import SentFile
from recruiter.models import Opening, Person, PrivacyNotice, Resume, Submission, log
from recruiter.processing import jobs


class LinkEnded(Exception):
    """The opening was closed, or its link changed, while the file was on its way."""


def submit(
    opening: Opening, client: limits.Client, *, name: str, email: str, resume: SentFile, notice: PrivacyNotice
) -> None:
    """All is saved or nothing is. Raises `LinkEnded`, `limits.TooMany`, or OSError if the storage fails.

    The same name, email and file again change nothing, and the caller cannot tell.
    """
    sha256 = hashlib.sha256(resume.data).hexdigest()
    same = (opening.pk, name.casefold(), email.casefold(), sha256)
    sender = hashlib.sha256(repr(same).encode()).hexdigest()[:16]
    with transaction.atomic():
        now = links.locked(opening)  # the second of a double click waits here
        if not now.takes_applications or now.apply_token != opening.apply_token:
            raise LinkEnded
        limits.count(opening, client)
        if Resume.objects.filter(sha256=sha256, sender=sender).exists():
            return
        person = Person.objects.create(name=name, name_is_typed=True)
        stored = person.resumes.create(
            sha256=sha256, sender=sender, size=len(resume.data), format=resume.format
        )
        words = typed_words(name, email)
        Submission.objects.create(resume=stored, name=name, email=email, words=words, notice=notice)
        application, batch = opening.applications.create(person=person), opening.batches.create(complete=True)
        batch.uploads.create(name=resume.name, resume=stored, application=application)
        jobs.add_extraction(stored)
        log.record(
            log.Action.APPLIED,
            opening=opening.pk,
            applications=[application.pk],
            batch=batch.pk,
            notice=notice.version,
        )
        # Last, so that a statement that fails leaves no file without a row, which erasure would not find.
        default_storage.save(stored.original_path, ContentFile(resume.data))
    tasks.wake_workers()
