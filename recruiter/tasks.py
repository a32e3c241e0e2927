"""Celery's part. Postgres holds the jobs; a message only says "there is work in this queue"."""

import logging
import sys
from datetime import timedelta

from celery import Celery
from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from kombu.exceptions import OperationalError as BrokerError

from recruiter.models import Job, Queue
from recruiter.processing import jobs
from recruiter.processing.attempts import attempt_next

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=30)
RESEND_AT_ONCE = 50
# Seconds. Model runs are on threads, which Celery cannot stop; each call has its own timeout.
TIME_LIMITS = {Queue.READ: 300, Queue.OCR: 900, Queue.MODEL: 3600}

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
)
if settings.BROKER_URL:
    app.conf.update(broker_url=settings.BROKER_URL)
else:
    # The address is only a name for the log: the transport uses Django's connection.
    app.conf.update(broker_transport="recruiter.broker:Transport", broker_url="database")


@app.task(name="work")
def work(queue: str) -> None:
    if attempt_next(queue):
        wake_workers()  # for the model runs that a reading adds


def wake_workers() -> bool:
    """Send a message for each due job that has had none. Returns whether the broker answered."""
    return _send(Job.objects.filter(due_at__lte=Now(), sent_at=None))


def sweep() -> None:
    """Send again for what stalled: leases that ran out, retries that fell due, messages that were lost."""
    unanswered = Q(sent_at=None) | Q(sent_at__lt=Now() - RESEND_AFTER)
    for queue in Queue:
        # Only the head of each queue, so that messages don't pile up behind a long batch.
        _send(Job.objects.filter(unanswered, pk__in=jobs.due(queue).values("pk")[:RESEND_AT_ONCE]))


def _send(waiting: QuerySet[Job]) -> bool:
    for pk, queue in waiting.values_list("pk", "queue"):
        # Of several processes that get here for one job, the update picks one.
        if not waiting.filter(pk=pk).update(sent_at=Now()):
            continue
        try:
            work.apply_async((queue,), queue=queue, time_limit=TIME_LIMITS[Queue(queue)], retry=False)
        except BrokerError:
            logger.warning("The broker did not answer. Job %s waits for the sweeper.", pk)
            return False
    return True
