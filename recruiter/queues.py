"""Every queue, with its work and its worker. The tasks, `serve` and the status page all follow this list."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from recruiter.answering import worker as answering
from recruiter.models import (
    Drawing,
    EmailDigest,
    IndexJob,
    Job,
    MailPoll,
    QuestionJob,
    Queue,
    StaleCell,
    Webhook,
)
from recruiter.processing import attempts, jobs, pauses
from recruiter.stability import worker as stability
from recruiter.stability.models import StabilityJob
from recruiter.webhooks import deliveries

STABILITY, COLUMNS = "stability", "columns"
MAILBOX = "mailbox"
DIGESTS = "digests"
WEBHOOKS = "webhooks"
# Seconds for which a reader takes on more work. A message for each file took a twentieth of a batch's time.
TURN = 1
RESEND_AT_ONCE = 50

Rows = QuerySet[Any]


def _due(rows: Rows) -> Rows:
    """Only the head of a queue, so that messages don't pile up behind a long batch."""
    return jobs.due(rows)[:RESEND_AT_ONCE]


def _due_drawings(rows: Rows) -> Rows:
    return rows.none() if jobs.due(_jobs_in(Queue.READ)).exists() else _due(rows)


def _due_model_runs(rows: Rows) -> Rows:
    """During an outage, one run at a time finds out whether the server is back."""
    if pauses.holds():
        return rows.none()
    return _due(rows)[:1] if pauses.current() else _due(rows)


def _next_due(rows: Rows) -> Rows:
    """For a worker that takes many rows at once, and wakes itself for the next."""
    return jobs.due(rows)[:1]


def _due_indexing(rows: Rows) -> Rows:
    return rows.none() if answering.files_are_waiting() else _next_due(rows)


def _in_worker(function: str) -> Callable[[], bool]:
    """For work that only its worker should load: it needs a network library, or lies above this module."""
    return lambda: bool(import_string(function)())


def _digests() -> Rows:
    """One that rests until its next look is no work that waits."""
    waiting = EmailDigest.wanted().filter(Q(due_at__lte=Now()) | Q(leased=True) | ~Q(problem=""))
    return waiting if settings.SENDS_EMAIL else waiting.none()


def _jobs_in(queue: Queue) -> Rows:
    return Job.objects.filter(queue=queue)


@dataclass(frozen=True)
class Work:
    """One kind of job, whose rows are `Leased`."""

    label: str  # on the status page
    rows: Rows
    due: Callable[[Rows], Rows] = _due  # the rows for which a worker should be woken now


@dataclass(frozen=True)
class WorkerQueue:
    work: list[Work]
    attempt_next: Callable[[], bool]  # returns whether there was a job
    time_limit: int  # seconds for one message, or 0 for none
    options: list[str]  # of its `celery worker`
    # `serve` asks at every sweep until the answer is yes, so what is not used costs no process.
    needs_worker: Callable[[], bool] = lambda: True


QUEUES: dict[str, WorkerQueue] = {
    Queue.READ: WorkerQueue(
        work=[
            Work("Reading files", _jobs_in(Queue.READ)),
            Work("Drawing pages", Drawing.objects.all(), _due_drawings),
        ],
        attempt_next=attempts.extract_or_draw,
        time_limit=TURN + settings.READ_TIMEOUT,
        options=[f"--concurrency={settings.WORKERS}", "--include=recruiter.processing.warm_up"],
    ),
    Queue.OCR: WorkerQueue(
        work=[Work("OCR", _jobs_in(Queue.OCR))],
        attempt_next=partial(attempts.extract, Queue.OCR),
        time_limit=10 * settings.READ_TIMEOUT,
        options=[f"--concurrency={max(settings.WORKERS // 2, 1)}"],
        needs_worker=_jobs_in(Queue.OCR).exists,
    ),
    Queue.MODEL: WorkerQueue(
        work=[
            Work("Model runs", _jobs_in(Queue.MODEL), _due_model_runs),
            Work("Questions to the model", QuestionJob.objects.all(), _due_model_runs),
        ],
        attempt_next=answering.run_model,
        time_limit=0,  # Celery cannot stop a thread, so each call has its own timeout
        options=[f"--concurrency={settings.MODEL_CONCURRENCY}", "--pool=threads"],
        # With no endpoint, runs left from an earlier start still need a worker to close them.
        needs_worker=lambda: bool(settings.ENDPOINT) or pauses.runs_are_waiting(),
    ),
    COLUMNS: WorkerQueue(
        work=[
            Work("Filling cells", StaleCell.objects.all(), _next_due),
            Work("Indexing for questions", IndexJob.objects.all(), _due_indexing),
        ],
        attempt_next=answering.fill_or_index,
        time_limit=10 * settings.READ_TIMEOUT,
        options=["--concurrency=1"],
    ),
    DIGESTS: WorkerQueue(
        work=[Work("Email digests", _digests())],
        attempt_next=_in_worker("recruiter.applicants.digests.attempt_next"),
        time_limit=300,
        options=["--concurrency=1"],
        needs_worker=lambda: settings.SENDS_EMAIL,
    ),
    STABILITY: WorkerQueue(
        work=[Work("Audits and model checks", StabilityJob.objects.all(), stability.due)],
        attempt_next=stability.attempt_next,
        time_limit=stability.time_limit(),
        options=["--concurrency=1"],
        needs_worker=StabilityJob.objects.exists,
    ),
    MAILBOX: WorkerQueue(
        # Between two rounds, nothing waits.
        work=[Work("Checking the mailbox", MailPoll.objects.filter(Q(due_at__lte=Now()) | Q(leased=True)))],
        attempt_next=_in_worker("recruiter.intake.mailbox.polling.attempt_next"),
        time_limit=600,
        options=["--concurrency=1"],
        needs_worker=lambda: settings.MAILBOX is not None,
    ),
    WEBHOOKS: WorkerQueue(
        work=[Work("Sending webhooks", deliveries.waiting(), deliveries.next_of_each)],
        attempt_next=_in_worker("recruiter.webhooks.sending.attempt_next"),
        time_limit=0,  # each delivery has its own
        options=[f"--concurrency={deliveries.MOST_WEBHOOKS}", "--pool=threads"],
        needs_worker=Webhook.objects.exists,
    ),
}


def attempt_next(queue: str) -> bool:
    """Makes one attempt at the queue's most urgent job. Returns whether there was one."""
    return QUEUES[queue].attempt_next()
