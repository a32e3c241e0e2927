"""Model runs wait out an outage together, instead of each using up its attempts on it."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from extraction.claims import Failure
from recruiter.models import Job, Pause, QuestionJob, Queue

logger = logging.getLogger(__name__)

# Seconds between tries. The last one repeats, and is short so that runs go on soon after the server is back.
WAITS = (5, 15, 30, 60)
LONGEST_WAIT = 3600  # whatever the server asks for


def current() -> Pause | None:
    return Pause.objects.order_by("cause").first()


def runs_are_waiting() -> bool:
    return Job.objects.filter(queue=Queue.MODEL).exists() or QuestionJob.objects.exists()


def holds() -> bool:
    """Whether runs are paused and it is not yet time to try the server again."""
    return Pause.objects.exclude(next_try_at__lte=Now()).exists()


def take_try() -> bool:
    """During an outage, one run at a time finds out whether the server is back."""
    due = _outage().filter(next_try_at__lte=Now())
    return not holds() and bool(due.update(next_try_at=Now() + timedelta(seconds=WAITS[-1])))


@transaction.atomic
def note_outage(failure: Failure, *, was_try: bool) -> None:
    pause, began = Pause.objects.select_for_update().get_or_create(cause=Pause.Cause.OUTAGE)
    if began:
        logger.warning("Model runs are paused. %s", failure.message, extra={"code": failure.code})
    elif not was_try:
        return  # one of the calls that were in flight when it began
    wait = WAITS[min(pause.tries, len(WAITS) - 1)] if failure.retry_after is None else failure.retry_after
    next_try_at = Now() + timedelta(seconds=min(max(wait, 1), LONGEST_WAIT))
    _outage().update(problem=failure.message, tries=pause.tries + 1, next_try_at=next_try_at)


def end_outage() -> None:
    if _outage().delete()[0]:
        _forget_messages()
        logger.warning("Model runs no longer wait for the server.")


def try_now() -> None:
    _outage().update(next_try_at=Now())


def switch(*, paused: bool) -> None:
    if paused:
        Pause.objects.get_or_create(cause=Pause.Cause.ADMIN)
    else:
        Pause.objects.filter(cause=Pause.Cause.ADMIN).delete()
        _forget_messages()


def _forget_messages() -> None:
    """Marks every run as unsent, since messages that arrived during the pause were used up."""
    Job.objects.filter(queue=Queue.MODEL).update(sent_at=None)
    QuestionJob.objects.update(sent_at=None)


def _outage() -> QuerySet[Pause]:
    return Pause.objects.filter(cause=Pause.Cause.OUTAGE)
