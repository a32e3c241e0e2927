"""One attempt at the most urgent answering job. Each function returns whether there was one."""

from recruiter.answering import filling, passages
from recruiter.models import IndexJob, Job, QuestionJob, Queue
from recruiter.processing import attempts, jobs, pauses


def files_are_waiting() -> bool:
    return Job.objects.filter(queue__in=[Queue.READ, Queue.OCR]).exists()


def fill_or_index() -> bool:
    # Vectors take longer than reading the file did, so they never compete with first facts.
    return filling.fill_next() or (not files_are_waiting() and _index())


def _index() -> bool:
    if job := jobs.claim_first(jobs.due(IndexJob.objects.all())):
        with attempts.guarded(job):
            passages.attempt(job)
    return job is not None


def run_model() -> bool:
    """Questions go before the runs for facts, which have their first readings already."""
    due = jobs.due(QuestionJob.objects.order_by("due_at", "pk"))
    if not due.exists():
        return attempts.run_model()
    paused = pauses.current() is not None
    if paused and not pauses.take_try():
        return False
    if job := jobs.claim_first(due):
        with attempts.guarded(job):
            from recruiter.answering import model_runs  # loads openai, which the web process must not

            model_runs.attempt(job, is_try=paused)
    elif paused:
        pauses.try_now()  # the try was not used
    return job is not None
