"""Celery's part. Postgres holds the jobs; a message only says "there is work in this queue"."""

import logging
import sys
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from celery import Celery
from celery.signals import task_prerun
from django.conf import settings
from django.db import close_old_connections
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from kombu.exceptions import OperationalError as BrokerError

from recruiter import environment
from recruiter.models import Drawing, Job, Queue
from recruiter.processing import jobs, pauses
from recruiter.processing.attempts import attempt_next

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=15)
RESEND_AT_ONCE = 50
READ_TIMEOUT = environment.seconds("VERBATIM_READ_TIMEOUT", 120)
# Seconds. Model runs are on threads, which Celery cannot stop; each call has its own timeout.
TIME_LIMITS = {Queue.READ: READ_TIMEOUT, Queue.OCR: 10 * READ_TIMEOUT, Queue.MODEL: None}

app = Celery("verbatim")
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_max_memory_per_child=1_500_000,  # KiB
    # Forked children crash on macOS when they open a Postgres connection (celery issue 7007).
    worker_pool_start_method="spawn" if sys.platform == "darwin" else "fork",
    # Celery would otherwise connect to the database anew for each task.
    CELERY_DB_REUSE_MAX=10_000,
)
if settings.BROKER_URL:
    app.conf.update(broker_url=settings.BROKER_URL)
else:
    # The address is only a name for the log: the transport uses Django's connection.
    app.conf.update(broker_transport="recruiter.broker:Transport", broker_url="database")


@task_prerun.connect
def _check_connection(**_: object) -> None:
    close_old_connections()  # as Django does before a request


@app.task(name="work")
def work(queue: str) -> None:
    if attempt_next(queue):
        wake_workers()  # for the work that this has added


def wake_workers() -> bool:
    """Send a message for each due job that has had none. Returns whether the broker answered."""
    return all(_send(queue, due.filter(sent_at=None), most) for queue, due, most in _due())


def sweep() -> None:
    """Send again for what stalled: leases that ran out, retries that fell due, messages that were lost."""
    unanswered = Q(sent_at=None) | Q(sent_at__lt=Now() - RESEND_AFTER)
    for queue, due, most in _due():
        # Only the head of each queue, so that messages don't pile up behind a long batch.
        head = due.values("pk")[: most or RESEND_AT_ONCE]
        if not _send(queue, due.filter(unanswered, pk__in=head), None):
            return


def _due() -> Iterator[tuple[Queue, QuerySet[Any], int | None]]:
    """Each queue's work, and how many messages it may be sent at once."""
    for queue in (Queue.READ, Queue.OCR):
        yield queue, jobs.due(Job.objects.filter(queue=queue)), None
    if not pauses.holds():
        yield Queue.MODEL, jobs.due(Job.objects.filter(queue=Queue.MODEL)), 1 if pauses.current() else None
    yield Queue.READ, jobs.due(Drawing.objects.all()), None


def _send(queue: Queue, waiting: QuerySet[Any], most: int | None) -> bool:
    for pk in waiting.values_list("pk", flat=True)[:most]:
        # Of several processes that get here for one job, the update picks one.
        if not waiting.filter(pk=pk).update(sent_at=Now()):
            continue
        try:
            work.apply_async((queue,), queue=queue, time_limit=TIME_LIMITS[queue], retry=False)
        except BrokerError:
            logger.warning(
                "The broker did not answer. The work waits for the sweeper.", extra={"queue": queue}
            )
            return False
    return True
