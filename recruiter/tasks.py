"""Celery's part. Postgres holds the jobs; a message only says "there is work in this queue"."""

import logging
import sys
import time
from collections import Counter
from datetime import timedelta

from celery import Celery
from celery.signals import task_prerun
from django.conf import settings
from django.db import close_old_connections, connection, transaction
from django.db.models import Q
from django.db.models.functions import Now
from kombu.exceptions import OperationalError as BrokerError

from recruiter.models import Queue
from recruiter.processing import pauses
from recruiter.queues import QUEUES, STABILITY, TURN, WEBHOOKS, attempt_next

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=15)
BROKER_TIMEOUT = 3  # seconds

_UNSENT = """
    UPDATE recruiter_job SET sent_at = statement_timestamp() WHERE id IN (
        SELECT id FROM recruiter_job WHERE sent_at IS NULL AND due_at <= statement_timestamp()
        AND (queue <> 'model' OR NOT EXISTS (SELECT FROM recruiter_pause)) FOR UPDATE SKIP LOCKED
    ) RETURNING queue"""

app = Celery("verbatim")
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_max_memory_per_child=1_500_000,  # KiB
    # Forked children crash on macOS when they open a Postgres connection.
    worker_pool_start_method="spawn" if sys.platform == "darwin" else "fork",
    # Celery would otherwise connect to the database anew for each task.
    CELERY_DB_REUSE_MAX=10_000,
)
if settings.BROKER_URL:
    # Celery would let the variable itself override a plain `broker_url`.
    app.conf.update(broker_read_url=settings.BROKER_URL, broker_write_url=settings.BROKER_URL)
    if settings.BROKER_URL.startswith("redis"):
        # Without these, a Redis that takes connections and never answers blocks its caller for good.
        timeouts = {"socket_timeout": BROKER_TIMEOUT, "socket_connect_timeout": BROKER_TIMEOUT}
        app.conf.update(broker_transport_options=timeouts)
else:
    # The address is only a name for the log: the transport uses Django's connection.
    app.conf.update(broker_transport="recruiter.service.broker:Transport", broker_url="database")


@task_prerun.connect
def _check_connection(**_: object) -> None:
    close_old_connections()  # as Django does before a request


@app.task(name="work")
def work(queue: str) -> None:
    turn_ends = time.monotonic() + TURN
    if not attempt_next(queue):
        return
    while queue == Queue.READ:
        if time.monotonic() >= turn_ends:
            wake_reader()  # to go on with a new time limit
            break
        if not attempt_next(queue):
            break
    # A message for each would hold a receiver to five deliveries a second.
    while queue == WEBHOOKS and time.monotonic() < turn_ends and attempt_next(queue):
        pass
    # For the jobs that this has added.
    if queue in Queue.values:
        wake_workers()
    else:
        wake(queue)  # it has a table of its own


@app.task(name="stability")
def work_on_stability() -> None:
    """For messages that were sent before an upgrade, when this queue had a task of its own."""
    work(STABILITY)


def wake_workers() -> bool:
    """Sends a message for each new `Job` that is due. Returns whether the broker answered."""
    with connection.cursor() as cursor:
        cursor.execute(_UNSENT)
        unsent = Counter(queue for (queue,) in cursor.fetchall())
    return all(_send(queue, count) for queue, count in unsent.items())


def wake_reader() -> None:
    _send(Queue.READ, 1)


def sweep() -> None:
    """Send again for what stalled: leases that ran out, retries that fell due, messages that were lost."""
    if not pauses.runs_are_waiting():
        pauses.end_outage()  # its runs were erased, and nothing is left to try
    for queue in QUEUES:
        if not wake(queue):
            return


def wake(queue: str) -> bool:
    """Sends a message for each due job that has had none lately. Returns whether the broker answered."""
    unanswered = Q(sent_at=None) | Q(sent_at__lt=Now() - RESEND_AFTER)
    for kind in QUEUES[queue].work:
        due = kind.rows.filter(unanswered, pk__in=kind.due(kind.rows).values("pk"))
        free = due.select_for_update(skip_locked=True).values("pk")
        with transaction.atomic():
            count = kind.rows.filter(pk__in=free).update(sent_at=Now())
        if not _send(queue, count):
            return False
    return True


def _send(queue: str, count: int) -> bool:
    # A reader that is awake goes on until nothing is left.
    messages = min(count, settings.WORKERS) if queue == Queue.READ else count
    try:
        for _ in range(messages):
            work.apply_async((queue,), queue=queue, time_limit=QUEUES[queue].time_limit, retry=False)
    except BrokerError:
        logger.warning("The broker did not answer. The work waits for the sweeper.")
        return False
    return True
