"""One model run, saved as it finishes and added to the cross-check."""

from urllib.parse import urlsplit

from django.conf import settings

from extraction.claims import Failure, Reader, Reading
from extraction.llm.endpoint import ModelRun, run_name
from extraction.llm.reader import read_with_model
from extraction.pipeline import cross_check
from extraction.serialise import to_json
from recruiter.models import Job, Parse, Run
from recruiter.processing import facts, jobs

RETRY_AFTER = (5, 15, 45, 135)  # seconds after each failed attempt, unless the server names a time
MAX_ATTEMPTS = len(RETRY_AFTER) + 1
LONGEST_WAIT = 3600


def attempt(job: Job) -> None:
    assert job.run is not None
    parse = Parse.objects.select_related("extraction").filter(pk=job.extraction_id).first()
    if parse is None:
        raise jobs.LeaseLost
    document, readings, endpoint = parse.document, parse.readings, settings.ENDPOINT

    if endpoint is None:
        model_run = _failed(job.run, Failure("no-model", "The model was disconnected before this run."))
    elif job.attempts > MAX_ATTEMPTS:
        message = f"The run broke off {MAX_ATTEMPTS} times ({job.problem or 'its worker stopped'})."
        model_run = _failed(job.run, Failure("run-broke-off", message))
    else:
        model_run = read_with_model(document, readings, endpoint, job.run)

    failure = model_run.reading.failure
    if failure and failure.passing and job.attempts < MAX_ATTEMPTS:
        wait = RETRY_AFTER[job.attempts - 1] if failure.retry_after is None else failure.retry_after
        jobs.postpone(job, failure.message, seconds=min(wait, LONGEST_WAIT))
        return

    with jobs.finishing(job) as resume:
        Run.objects.create(
            extraction=parse.extraction,
            number=job.run,
            attempts=job.attempts,
            server=urlsplit(endpoint.base_url).netloc.rpartition("@")[2] if endpoint else "",
            failure=failure.message if failure else "",
            record=to_json(model_run),
        )
        so_far = tuple(run.model_run.reading for run in parse.extraction.runs.all())
        checked = cross_check(document, readings + so_far, runs=parse.extraction.runs_planned)
        parse.cross_check_record = to_json(checked)
        parse.save(update_fields=["cross_check_record"])
        facts.rebuild(resume, document, checked)


def _failed(run: int, failure: Failure) -> ModelRun:
    return ModelRun(Reading(run_name(run), Reader.MODEL, failure=failure), prompt_version="")
