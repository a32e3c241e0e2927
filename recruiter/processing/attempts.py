"""One attempt at the most urgent job of a queue."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from recruiter.models import Queue
from recruiter.models.jobs import Leased
from recruiter.processing import jobs

logger = logging.getLogger(__name__)


def attempt_next(queue: str) -> bool:
    """Returns whether there was a job."""
    job = jobs.claim(queue)
    if job is None:
        return False
    with guarded(job):
        # Imported here because the web process imports the tasks, and must not load spaCy or openai.
        if queue == Queue.MODEL:
            from recruiter.processing.model_runs import attempt
        else:
            from recruiter.processing.reading import attempt
        attempt(job)
    return True


@contextmanager
def guarded(job: Leased) -> Iterator[None]:
    """Keeps the lease during an attempt, and postpones the job if the attempt raises."""
    try:
        with jobs.keeping_lease(job):
            yield
    except jobs.LeaseLost:
        logger.info("%s was taken over or deleted", job)
    except Exception as error:  # noqa: BLE001 - whatever one file provokes, the rest of the batch goes on
        # An exception's message may quote the resume, so only its type and place are kept.
        name = type(error).__name__
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s raised %s\n%s", job, name, place)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else name
        jobs.postpone(job, cause, seconds=2 * job.attempts)
