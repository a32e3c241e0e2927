"""Errands go through Celery as jobs do: Postgres holds them, and a message only wakes the worker."""

import logging

from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from kombu.exceptions import OperationalError as BrokerError

from extraction.audit.findings import Finding, Level
from recruiter.models import Pause
from recruiter.processing import jobs
from recruiter.processing.attempts import guarded
from recruiter.stability import audits, model_checks
from recruiter.stability.models import Errand, ModelCheck
from recruiter.tasks import RESEND_AFTER, app

logger = logging.getLogger(__name__)

QUEUE = "stability"
MAX_ATTEMPTS = 3
_READING_LIMIT = 600  # seconds
_CALLS_A_RUN = 12  # the most that one errand waits for: canaries twice over, and the connection test


@app.task(name="stability")
def work() -> None:
    if attempt_next():
        wake_worker()  # for an audit's next trial


def attempt_next() -> bool:
    """Returns whether there was an errand."""
    errand = jobs.claim_first(_due())
    if errand is None:
        return False
    with guarded(errand):
        if errand.attempts > MAX_ATTEMPTS:
            _give_up(errand, f"It broke off {MAX_ATTEMPTS} times ({errand.problem or 'its worker stopped'}).")
        elif errand.audit:
            audits.attempt(errand, errand.audit)
        elif errand.model_check:
            model_checks.attempt(errand, errand.model_check)
    return True


def _due() -> QuerySet[Errand]:
    due = jobs.due(Errand.objects.all())
    if Pause.objects.filter(cause=Pause.Cause.ADMIN).exists():
        # An audit may send applicants' resumes. A connection test never does.
        return due.filter(model_check__in=ModelCheck.objects.filter(reason=ModelCheck.Reason.CONNECTION))
    return due


def _give_up(errand: Errand, problem: str) -> None:
    if errand.audit:
        audits.stop(errand.audit, problem)
    elif errand.model_check:
        model_checks.finish(errand, errand.model_check, [Finding(Level.PROBLEM, "broke-off", "", problem)])


def sweep() -> None:
    model_checks.keep_schedule()
    wake_worker()


def wake_worker() -> None:
    """Send a message for each due errand that has had none, or none that was answered."""
    waiting = _due().filter(Q(sent_at=None) | Q(sent_at__lt=Now() - RESEND_AFTER))
    endpoint = settings.ENDPOINT
    limit = _READING_LIMIT + (_CALLS_A_RUN * endpoint.runs * endpoint.timeout if endpoint else 0)
    try:
        for _ in range(waiting.update(sent_at=Now())):
            work.apply_async(queue=QUEUE, time_limit=round(limit), retry=False)
    except BrokerError:
        logger.warning("The broker did not answer. Audits and model checks wait for the sweeper.")
