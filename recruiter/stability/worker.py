"""What the stability worker does with its next job: a trial of an audit, or a model check."""

from django.conf import settings
from django.db.models import QuerySet

from extraction.audit.findings import Finding, Level
from recruiter.models import ModelCheck, Pause
from recruiter.processing import jobs
from recruiter.processing.attempts import guarded
from recruiter.stability import audits, model_checks
from recruiter.stability.models import StabilityJob

MAX_ATTEMPTS = 3
_READING_LIMIT = 600  # seconds
_CALLS_A_RUN = 12  # the most that one job waits for: canaries twice over, and the connection test


def time_limit() -> int:
    """In seconds, for one job."""
    endpoint = settings.ENDPOINT
    return round(_READING_LIMIT + (_CALLS_A_RUN * endpoint.runs * endpoint.timeout if endpoint else 0))


def attempt_next() -> bool:
    """Returns whether there was a job."""
    job = jobs.claim_first(due(StabilityJob.objects.all()))
    if job is None:
        return False
    with guarded(job):
        if job.attempts > MAX_ATTEMPTS:
            _give_up(job, f"It broke off {MAX_ATTEMPTS} times ({job.problem or 'its worker stopped'}).")
        elif job.audit:
            audits.attempt(job, job.audit)
        elif job.model_check:
            model_checks.attempt(job, job.model_check)
    return True


def due(among: QuerySet[StabilityJob]) -> QuerySet[StabilityJob]:
    waiting = jobs.due(among)
    if Pause.objects.filter(cause=Pause.Cause.ADMIN).exists():
        # An audit may send applicants' resumes. A connection test never does.
        return waiting.filter(model_check__in=ModelCheck.objects.filter(reason=ModelCheck.Reason.CONNECTION))
    return waiting


def _give_up(job: StabilityJob, problem: str) -> None:
    if job.audit:
        audits.stop(job.audit, problem)
    elif job.model_check:
        model_checks.finish(job, job.model_check, [Finding(Level.PROBLEM, "broke-off", "", problem)])
