"""Draws a resume's page pictures."""

import logging

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from extraction.reading.pictures import render_pages
from recruiter.models import Drawing
from recruiter.processing import jobs

logger = logging.getLogger(__name__)


def attempt(drawing: Drawing) -> None:
    if drawing.attempts > jobs.MAX_ATTEMPTS:
        logger.error("%s was given up", drawing, extra={"resume": drawing.resume_id})
        jobs.close(drawing)
        return
    pictures = list(render_pages(drawing.resume.original()))
    # Under the resume's lock, so that no file is written for a resume that was erased meanwhile.
    with jobs.finishing(drawing) as resume:
        for page, picture in enumerate(pictures, start=1):
            default_storage.save(resume.picture_path(page), ContentFile(picture))
