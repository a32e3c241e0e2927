"""The job that extracts a resume's first facts, with the readers that need no model."""

import time

from django.conf import settings
from django.db.models import F

from extraction import nlp
from extraction.claims import Reading
from extraction.document import Document
from extraction.facts import CrossCheck
from extraction.pipeline import cross_check, run_readers
from extraction.reading.contents.notices import is_one_resume
from extraction.reading.formats import read_document
from extraction.reading.office import libreoffice
from extraction.refusal import NeedsOcr, Refusal
from extraction.serialise import to_json, to_text
from recruiter.models import Extraction, Job, KeptAsResume, Parse, Queue, Resume
from recruiter.models.connections import webhooks
from recruiter.processing import contents, facts, jobs, letters, vocabulary
from recruiter.processing.summaries import summarise


def attempt(job: Job) -> None:
    try:
        if job.attempts > jobs.MAX_ATTEMPTS:
            cause = "the reader crashed or ran out of time" if job.leased else job.problem
            raise Refusal(
                "reader-failed",
                f"Reading failed {jobs.MAX_ATTEMPTS} times ({cause or 'the service was stopped'}). "
                "Try again, or ask for the resume as a new PDF.",
            )
        _extract(job)
    except NeedsOcr:
        with jobs.finishing(job) as resume:
            Job.objects.create(queue=Queue.OCR, resume=resume, position=job.position)
    except Refusal as refusal:
        with jobs.finishing(job) as resume:
            resume.refusal_code, resume.reason, resume.refused_by = refusal.code, refusal.reason, nlp.VERSION
            # When extracting again fails, the earlier extraction stays in use.
            resume.status = Resume.Status.READ if resume.extraction_id else Resume.Status.REFUSED
            resume.revision += 1
            resume.save()
            contents.save_refusal(resume, refusal)
    letters.attach(job.resume)


def _extract(job: Job) -> None:
    started = time.monotonic()
    data = job.resume.original()
    document = contents.as_decided(job.resume, read_document(data, ocr=job.queue == Queue.OCR))
    parts = contents.parts_of(data, document)
    # A model has nothing to find in a letter, and only one person's details would be masked of several.
    runs = settings.ENDPOINT.runs if settings.ENDPOINT and is_one_resume(document) else 0
    readings = run_readers(document, vocabulary.current())
    checked = cross_check(document, readings, runs=runs)

    with jobs.finishing(job) as resume:
        is_first = resume.extraction_id is None
        is_news = is_first or _was_kept_since(resume)
        if not is_first:
            resume.jobs.all().delete()  # model runs for an extraction that is no longer shown
        elif document.pages or document.format in libreoffice.FORMATS:
            jobs.add_drawing(resume)
        extraction = Extraction.objects.create(
            resume=resume,
            number=1 if is_first else resume.extractions.count() + 1,
            reader_version=nlp.VERSION,
            seconds=time.monotonic() - started,
            runs_planned=runs,
            text=document.text,
            page_records=[to_json(page) for page in document.pages],
        )
        Parse.objects.create(
            extraction=extraction,
            document_record=to_text(Document, document),
            reading_records=to_text(tuple[Reading, ...], readings),
            cross_check_record=to_text(CrossCheck, checked),
        )
        Job.objects.bulk_create(
            Job(queue=Queue.MODEL, resume=resume, extraction=extraction, run=run, position=job.position)
            for run in range(1, runs + 1)
        )
        resume.extraction = extraction
        resume.status, resume.refusal_code, resume.reason = Resume.Status.READ, "", ""
        contents.save(resume, document, parts, is_first=is_first)
        facts.rebuild(resume, document, checked, is_first=is_first)
        if not runs:
            summarise(extraction, checked)
        if is_news:
            webhooks.announce_read(resume.uploads.all())


def _was_kept_since(resume: Resume) -> bool:
    """Whether someone has said, since it was last read, that the file is a resume after all."""
    kept = KeptAsResume.objects.filter(resume=resume, decided_at__gt=F("resume__extraction__created_at"))
    return kept.exists()
