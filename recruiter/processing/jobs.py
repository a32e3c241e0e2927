"""Leases on jobs. Any attempt may die halfway or overlap another; only the latest one may save."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Max, QuerySet
from django.db.models.functions import Now

from extraction.reading.sniff import PICTURES
from recruiter.models import Drawing, IndexJob, Job, QuestionJob, Queue, Resume
from recruiter.models.jobs import Leased

logger = logging.getLogger(__name__)

Work = TypeVar("Work", bound=Leased)

LEASE = timedelta(seconds=20)
MAX_ATTEMPTS = 3  # at a file


class LeaseLost(Exception):
    """A later attempt took the job over, or the resume is gone."""


def add_extraction(resume: Resume, *, position: int = 0) -> None:
    add_extractions([resume], position=position)


def add_extractions(resumes: Iterable[Resume], *, position: int) -> None:
    added = (
        Job(queue=Queue.OCR if each.format in PICTURES else Queue.READ, resume=each, position=position)
        for each in resumes
    )
    Job.objects.bulk_create(added, batch_size=2000, ignore_conflicts=True)


def add_drawing(resume: Resume, *, wanted: bool = False) -> None:
    Drawing.objects.bulk_create(
        [Drawing(resume=resume, wanted=wanted)],
        update_conflicts=True,
        unique_fields=["resume"],
        update_fields=["wanted"],
    )


def due(among: QuerySet[Work]) -> QuerySet[Work]:
    return among.filter(due_at__lte=Now())


def claim(queue: str) -> Job | None:
    waiting = due(Job.objects.filter(queue=queue).select_related("resume"))
    if queue == Queue.MODEL:
        return claim_first(waiting)
    return claim_first(waiting.filter(attempts=0)) or _claim_retry(queue, waiting.filter(attempts__gt=0))


@transaction.atomic
def _claim_retry(queue: str, waiting: QuerySet[Job]) -> Job | None:
    """A file that hung a worker will probably hang the next one, so retries get half of them at most."""
    # Locking the jobs that were tried keeps two workers from both counting none.
    tried = Job.objects.filter(queue=queue, attempts__gt=0).select_for_update().order_by("pk")
    if not list(tried.values_list("pk")):
        return None
    running = tried.filter(attempts__gt=1, leased=True, due_at__gt=Now()).count()
    workers = settings.WORKERS // (2 if queue == Queue.OCR else 1)
    return claim_first(waiting) if running < max(workers // 2, 1) else None


@transaction.atomic
def claim_first(waiting: QuerySet[Work]) -> Work | None:
    """The attempt is counted before the work starts, so a file that kills its worker runs out of them."""
    job = waiting.select_for_update(skip_locked=True, of=["self"]).first()
    if job:
        _this_attempt(job).update(attempts=job.attempts + 1, leased=True, due_at=Now() + LEASE, sent_at=None)
        job.attempts += 1
    return job


@contextmanager
def keeping_lease(job: Leased) -> Iterator[None]:
    """Renewing lets the lease be short, so that recovery is quick even though a model may take minutes."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                _this_attempt(job).filter(leased=True).update(due_at=Now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew the lease on %s", job)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@contextmanager
def finishing(job: Job | Drawing | IndexJob | QuestionJob) -> Iterator[Resume]:
    """The transaction in which an attempt saves its result, with the resume locked."""
    with transaction.atomic():
        resume = Resume.objects.select_for_update().filter(pk=job.resume_id).first()
        if resume is None:
            raise LeaseLost
        close(job)
        yield resume


def close(job: Leased) -> None:
    """Deletes the job, in the transaction that saves its result. Raises if a later attempt has begun."""
    deleted, _ = _this_attempt(job).delete()
    if not deleted:
        raise LeaseLost


def postpone(job: Leased, problem: str, *, seconds: float, counted: bool = True) -> None:
    attempts, due_at = job.attempts - (not counted), Now() + timedelta(seconds=seconds)
    _this_attempt(job).update(attempts=attempts, leased=False, problem=problem, due_at=due_at)


def move_to_the_back(job: Job) -> None:
    last = Job.objects.filter(queue=job.queue).aggregate(last=Max("position"))["last"] or 0
    Job.objects.filter(pk=job.pk).update(position=last + 1)


def release_all() -> None:
    """Ends every lease at once. Call it only when no worker can be alive."""
    for model in (Job, Drawing):
        model.objects.filter(leased=True).update(leased=False, due_at=Now())


def _this_attempt(job: Work) -> QuerySet[Work]:
    return type(job)._default_manager.filter(pk=job.pk, attempts=job.attempts)
