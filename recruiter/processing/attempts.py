"""One attempt at the most urgent job of each kind. Each function returns whether there was one.

The steps are imported late because the web process imports the tasks, and must not load spaCy or openai.
"""

import errno
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, close_old_connections, connection

from recruiter.models import Drawing, Queue
from recruiter.models.jobs import Leased
from recruiter.processing import jobs, pauses

logger = logging.getLogger(__name__)

FAULT_WAIT = 5  # seconds
_SYSTEM_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.EACCES}
# SQLSTATE classes: a lost connection, a deadlock, no disk or memory, a shutdown, an I/O error.
_DATABASE_FAULTS = ("08", "40", "53", "57", "58")


def extract_or_draw() -> bool:
    # Drawing takes as long as extracting, so it waits for a lull unless someone is looking.
    return _draw(wanted=True) or extract(Queue.READ) or _draw(wanted=False)


def extract(queue: str) -> bool:
    if job := jobs.claim(queue):
        with guarded(job):
            from recruiter.processing import extracting

            extracting.attempt(job)
    return job is not None


def _draw(*, wanted: bool) -> bool:
    if drawing := jobs.claim_first(jobs.due(Drawing.objects.filter(wanted=wanted))):
        with guarded(drawing):
            from recruiter.processing import pictures

            pictures.attempt(drawing)
    return drawing is not None


def run_model() -> bool:
    paused = pauses.current() is not None
    if paused and not pauses.take_try():
        return False
    if job := jobs.claim(Queue.MODEL):
        with guarded(job):
            from recruiter.processing import model_runs

            model_runs.attempt(job, is_try=paused)
    elif paused:
        pauses.try_now()  # the try was not used
    return job is not None


@contextmanager
def guarded(job: Leased) -> Iterator[None]:
    """Keeps the lease during an attempt, and postpones the job if the attempt raises."""
    started = time.monotonic()
    about = {"job": job.pk, "resume": getattr(job, "resume_id", None), "attempt": job.attempts}
    try:
        with jobs.keeping_lease(job):
            yield
    except jobs.LeaseLost:
        logger.info("%s was taken over or deleted", job, extra=about)
    except Exception as error:
        # Whatever one file provokes, the rest of the batch goes on.
        logger.exception("%s raised %s", job, type(error).__name__, extra=about)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        if not connection.in_atomic_block:
            close_old_connections()
        if _is_system_fault(error):
            jobs.postpone(job, cause, seconds=FAULT_WAIT, counted=False)
        else:
            jobs.postpone(job, cause, seconds=2 * job.attempts)
    else:
        logger.info("%s ended", job, extra=about | {"seconds": round(time.monotonic() - started, 3)})


def _is_system_fault(error: Exception) -> bool:
    """A full disk says nothing against the file, which must still be read when there is room again."""
    if isinstance(error, OperationalError | InterfaceError):
        state = getattr(error.__cause__, "sqlstate", None)
        return state is None or state.startswith(_DATABASE_FAULTS)
    return isinstance(error, OSError) and error.errno in _SYSTEM_FAULTS
