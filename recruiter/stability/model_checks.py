"""The drift alarm: when the canaries are read, what they are compared with, and when admins are warned."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from extraction.audit.connection import check_connection
from extraction.audit.drift import Answer, ask_canaries, drift
from extraction.audit.findings import Finding, Level
from extraction.audit.trials import Interrupted, Setup
from extraction.serialise import to_json
from recruiter.models import Job, ModelCheck, Queue
from recruiter.processing import jobs
from recruiter.stability.models import StabilityJob

logger = logging.getLogger(__name__)

Reason = ModelCheck.Reason
# A local server answers one call at a time, so a check that nobody is waiting for lets resumes go first.
POSTPONE_BY, LONGEST_WAIT = timedelta(minutes=5), timedelta(hours=2)
RETRY_AFTER = timedelta(hours=1)  # when the model could not be asked


@transaction.atomic
def request(reason: Reason, *, delay: timedelta = timedelta(0)) -> ModelCheck:
    """Asks for a check. If one of the same sort is waiting already, it is brought forward instead."""
    sort = ModelCheck.objects.filter(reason=reason) if reason is Reason.CONNECTION else _of_canaries()
    due_at = timezone.now() + delay
    if check := sort.filter(finished_at=None).first():
        ModelCheck.objects.filter(pk=check.pk).update(reason=reason)
        StabilityJob.objects.filter(model_check=check, leased=False).update(due_at=due_at)
        return check
    check = ModelCheck.objects.create(reason=reason, setup_record=to_json(Setup.of(settings.ENDPOINT)))
    StabilityJob.objects.create(model_check=check, due_at=due_at)
    return check


def keep_schedule() -> None:
    if not (settings.ENDPOINT and settings.CANARY_HOURS):
        return
    last = _of_canaries().first()
    if last and last.finished_at is None:
        return
    if last is None or last.setup != Setup.of(settings.ENDPOINT):
        request(Reason.SETUP, delay=POSTPONE_BY)
    elif (
        last.created_at + (timedelta(hours=settings.CANARY_HOURS) if last.answer_records else RETRY_AFTER)
        < timezone.now()
    ):
        request(Reason.SCHEDULE)


def latest() -> ModelCheck | None:
    return _of_canaries().exclude(finished_at=None).first()


def baseline() -> ModelCheck | None:
    return ModelCheck.objects.filter(is_baseline=True).first()


def alarm() -> ModelCheck | None:
    """The latest reading of the canaries, if it found a problem that no admin has accepted."""
    check = latest() if settings.ENDPOINT else None
    return check if check and check.problems and not check.accepted_at else None


def accept(user: User, check: ModelCheck) -> None:
    check.accepted_by, check.accepted_at = user, timezone.now()
    check.is_baseline = bool(check.answer_records)
    check.save(update_fields=["accepted_by", "accepted_at", "is_baseline"])


def attempt(job: StabilityJob, check: ModelCheck) -> None:
    endpoint = settings.ENDPOINT
    if endpoint is None:
        check.delete()
        return
    if _waits_for_resumes(check):
        with transaction.atomic():
            jobs.close(job)
            StabilityJob.objects.create(model_check=check, due_at=timezone.now() + POSTPONE_BY)
        return

    old, setup = baseline(), Setup.of(endpoint)
    findings = [_as_known(finding, old) for finding in check_connection(endpoint)]
    answers: list[Answer] = []
    if check.reason != Reason.CONNECTION:
        try:
            answers = ask_canaries(endpoint)
        except Interrupted as error:
            if not any(finding.message == str(error) for finding in findings):
                findings.append(Finding(Level.PROBLEM, "interrupted", "", str(error)))
    moved = drift(old.answers, answers) if old else []
    check.setup_record, check.answer_records = to_json(setup), [to_json(answer) for answer in answers]
    check.shifted = any(finding.level is Level.PROBLEM for finding in moved)
    # The baseline stays while the settings do, or small daily steps would add up unseen.
    check.is_baseline = bool(answers) and not check.shifted and (old is None or old.setup != setup)
    finish(job, check, [*moved, *findings])


@transaction.atomic
def finish(job: StabilityJob, check: ModelCheck, findings: Sequence[Finding]) -> None:
    jobs.close(job)
    findings = sorted(findings, key=lambda finding: finding.level is not Level.PROBLEM)
    check.finding_records, check.finished_at = [to_json(finding) for finding in findings], timezone.now()
    check.save()
    if check.problems:
        logger.warning("Model check %s found: %s", check.pk, ", ".join(each.code for each in check.problems))


def _of_canaries() -> QuerySet[ModelCheck]:
    return ModelCheck.objects.exclude(reason=Reason.CONNECTION)


def _waits_for_resumes(check: ModelCheck) -> bool:
    return (
        check.reason in (Reason.SCHEDULE, Reason.SETUP)
        and timezone.now() < check.created_at + LONGEST_WAIT
        and Job.objects.filter(queue=Queue.MODEL).exists()
    )


def _as_known(finding: Finding, old: ModelCheck | None) -> Finding:
    """A gateway's own prompt, once an admin has accepted it, is not news every day."""
    known = (each for each in old.findings if old.accepted_at or each.level is Level.NOTE) if old else ()
    if finding.level is Level.PROBLEM and any(
        (e.code, e.model) == (finding.code, finding.model) for e in known
    ):
        return replace(finding, level=Level.NOTE)
    return finding
