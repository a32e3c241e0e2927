"""Draws a resume's page pictures."""

import logging
from subprocess import TimeoutExpired

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from extraction.document import Document
from extraction.reading.office import libreoffice
from extraction.reading.office.pages import placed
from extraction.reading.pictures import render_pages
from extraction.serialise import to_text
from recruiter.models import Drawing, Resume
from recruiter.processing import jobs

logger = logging.getLogger(__name__)


def attempt(drawing: Drawing) -> None:
    if drawing.attempts > jobs.MAX_ATTEMPTS:
        logger.error("%s was given up", drawing, extra={"resume": drawing.resume_id})
        jobs.close(drawing)
        return
    data, placement = drawing.resume.original(), None
    if drawing.resume.format in libreoffice.FORMATS:
        data, placement = _laid_out(drawing.resume, data)
    pictures = list(render_pages(data))
    # Under the resume's lock, so that no file is written for a resume that was erased meanwhile.
    with jobs.finishing(drawing) as resume:
        for page, picture in enumerate(pictures, start=1):
            default_storage.save(resume.picture_path(page), ContentFile(picture))
        if placement:  # last, since the pages are shown once it is there
            default_storage.save(resume.placement_path, ContentFile(to_text(Document, placement).encode()))


def _laid_out(resume: Resume, data: bytes) -> tuple[bytes, Document | None]:
    """A word processor's file as a PDF, and the document placed on its pages.

    Where that fails, the document has no pages, and says that there is no need to try again.
    """
    if resume.extraction is None:
        return b"", None
    try:
        pdf = libreoffice.convert(data, resume.format, "pdf")
    except libreoffice.NotInstalled:
        return b"", None
    except TimeoutExpired:
        pdf = None
    document = resume.extraction.parse.document
    if pdf and (placement := placed(document, pdf)):
        return pdf, placement
    return b"", Document(document.format, document.text, lines=())
