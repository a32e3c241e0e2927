"""Page pictures for whoever is looking at them, even before their turn to be drawn has come."""

import time
from io import BytesIO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from extraction.document import Document
from extraction.masking.pictures import cover_page
from extraction.reading.office import libreoffice
from extraction.serialise import from_text
from recruiter import tasks
from recruiter.display.masks import ShownResume
from recruiter.models import Drawing, Resume
from recruiter.processing import jobs

PATIENCE = 2  # seconds. Each wait holds a web thread, and the page asks again by itself.


class NotDrawnYet(Exception):
    """The page picture is not ready, because the workers are busy or down."""


def laid_out(resume: Resume, text: str) -> Document | None:
    """A word processor's file with the pages that LibreOffice gave it. Until they are drawn, it has none."""
    if resume.format not in libreoffice.FORMATS:
        return None
    try:
        with default_storage.open(resume.placement_path) as file:
            placement = from_text(Document, file.read().decode())
        if placement.text == text:
            return placement if placement.pages else None
    except FileNotFoundError:
        pass
    except OSError:
        return None  # the text can be shown without the storage
    with transaction.atomic():
        if Resume.objects.select_for_update().filter(pk=resume.pk).exists():
            jobs.add_drawing(resume, wanted=True)  # which the sweeper hands to a worker
    return None


def covered_picture(shown: ShownResume, page: int) -> BytesIO:
    """Made for each request and never stored, so it cannot be older than the mask. Raises as below."""
    resume = shown.resume
    if resume.extraction is None:
        raise FileNotFoundError
    document = laid_out(resume, resume.extraction.text) or resume.extraction.parse.document
    if not (1 <= page <= len(document.pages) and shown.fits(document)):
        raise FileNotFoundError
    with open_picture(resume, page) as picture:
        return BytesIO(cover_page(picture.read(), document, shown.mask.spans, page))


def open_picture(resume: Resume, page: int) -> "File[bytes]":
    """Raises FileNotFoundError for a page that the resume does not have, or that cannot be drawn."""
    try:
        return default_storage.open(resume.picture_path(page))
    except FileNotFoundError:
        if resume.extraction is None or not 1 <= page <= len(resume.extraction.page_records):
            raise
    with transaction.atomic():
        # With the lock, a drawing that is being saved has ended, and an erased resume is gone.
        locked = Resume.objects.select_for_update().filter(pk=resume.pk).first()
        if locked and not default_storage.exists(resume.picture_path(page)):
            jobs.add_drawing(resume, wanted=True)
    tasks.wake_reader()
    deadline = time.monotonic() + PATIENCE
    while Drawing.objects.filter(resume=resume).exists():
        if time.monotonic() > deadline:
            raise NotDrawnYet
        time.sleep(0.05)
    return default_storage.open(resume.picture_path(page))
