"""One attempt at the most urgent job of a queue."""

import logging
import traceback

from recruiter.models import Queue
from recruiter.processing import jobs

logger = logging.getLogger(__name__)


def attempt_next(queue: str) -> bool:
    """Returns whether there was a job."""
    job = jobs.claim(queue)
    if job is None:
        return False
    try:
        with jobs.keeping_lease(job):
            # Imported here because the web process imports the tasks, and must not load spaCy or openai.
            if queue == Queue.MODEL:
                from recruiter.processing.model_runs import attempt
            else:
                from recruiter.processing.reading import attempt
            attempt(job)
    except jobs.LeaseLost:
        logger.info("Job %s was taken over or deleted", job.pk)
    except Exception as error:  # noqa: BLE001 - whatever one file provokes, the rest of the batch goes on
        # An exception's message may quote the resume, so only its type and place are kept.
        name = type(error).__name__
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Job %s on resume %s raised %s\n%s", job.pk, job.resume_id, name, place)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else name
        jobs.postpone(job, cause, seconds=2 * job.attempts)
    return True
