"""One model run, saved as it finishes and added to the cross-check."""

from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings

from extraction.agreement.disputes import disputed_entries
from extraction.claims import Failure, Reader, Reading
from extraction.facts import CrossCheck
from extraction.llm.endpoint import ModelRun, run_name
from extraction.llm.outage import is_outage
from extraction.llm.reader import read_with_model
from extraction.pipeline import check_with_runs
from extraction.serialise import to_json, to_text
from recruiter.models import Extraction, Job, ModelCheck, Parse, Queue, Run
from recruiter.processing import facts, jobs, pauses
from recruiter.processing.summaries import summarise

RETRY_AFTER = (5, 15, 45)  # seconds after each attempt that failed though the server was up
MAX_ATTEMPTS = len(RETRY_AFTER) + 1


def attempt(job: Job, *, is_try: bool = False) -> None:
    """`is_try` marks the run that finds out whether an outage has ended."""
    assert job.run is not None
    parse = Parse.objects.select_related("extraction").filter(pk=job.extraction_id).first()
    if parse is None:
        raise jobs.LeaseLost
    document, readings, endpoint = parse.document, parse.readings, settings.ENDPOINT
    planned = parse.extraction.runs_planned
    scope = disputed_entries(parse.cross_check) if job.run > planned else ()

    if endpoint is None:
        model_run = _failed(job.run, Failure("no-model", "The model was disconnected before this run."))
    elif job.attempts > MAX_ATTEMPTS:
        message = f"The run broke off {MAX_ATTEMPTS} times ({job.problem or 'its worker stopped'})."
        model_run = _failed(job.run, Failure("run-broke-off", message))
    else:
        model_run = read_with_model(
            document, readings, endpoint, job.run, scope=scope, earlier=_reusable(job)
        )

    failure = model_run.reading.failure
    if endpoint and failure and is_outage(failure, endpoint, endpoint.model_for(job.run)):
        pauses.note_outage(failure, was_try=is_try)
        jobs.postpone(job, failure.message, seconds=0, counted=False)
        if is_try:
            # A request too large for a rate limit looks like an outage, so another makes the next try.
            jobs.move_to_the_back(job)
        return
    if is_try:
        pauses.end_outage()
    if failure and failure.passing and job.attempts < MAX_ATTEMPTS:
        jobs.postpone(job, failure.message, seconds=RETRY_AFTER[job.attempts - 1])
        return

    with jobs.finishing(job) as resume:
        Run.objects.create(
            extraction=parse.extraction,
            number=job.run,
            attempts=job.attempts,
            server=endpoint.server if endpoint else "",
            failure=failure.message if failure else "",
            record=to_json(replace(model_run, scope=scope)),
        )
        so_far = [run.model_run for run in parse.extraction.runs.all()]
        checked = check_with_runs(document, readings, so_far, planned=planned)
        parse.cross_check_record = to_text(CrossCheck, checked)
        parse.save(update_fields=["cross_check_record"])
        facts.rebuild(resume, document, checked)
        if not parse.extraction.jobs.exists():
            _after_last_run(job, parse.extraction, checked, so_far)


def _reusable(job: Job) -> list[ModelRun]:
    """The runs of this resume's earlier extractions, unless the model has drifted since."""
    earlier = Run.objects.filter(extraction__resume=job.resume_id, failure="")
    # Replies from before a drift came from what is, in effect, another model.
    if shifted := ModelCheck.objects.filter(shifted=True).values_list("finished_at", flat=True).first():
        earlier = earlier.filter(finished_at__gt=shifted)
    return [run.model_run for run in earlier]


def _after_last_run(job: Job, extraction: Extraction, checked: CrossCheck, runs: Sequence[ModelRun]) -> None:
    most = extraction.runs_planned + (settings.ENDPOINT.further_runs if settings.ENDPOINT else 0)
    if len(runs) < most and disputed_entries(checked):
        extraction.jobs.create(queue=Queue.MODEL, resume=job.resume, run=len(runs) + 1, position=job.position)
    else:
        summarise(extraction, checked, runs)


def _failed(run: int, failure: Failure) -> ModelRun:
    return ModelRun(Reading(run_name(run), Reader.MODEL, failure=failure), prompt_version="")
