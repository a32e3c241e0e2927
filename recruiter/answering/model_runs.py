"""One model run over one resume with an opening's questions. Outages and retries are as for facts."""

from django.conf import settings

from extraction.llm.outage import is_outage
from extraction.questions.runs import Vote, ask_model, masked_passages
from extraction.serialise import to_json
from recruiter.answering import model_answers, passages, stale, switch
from recruiter.models import Column, ModelAnswer, Parse, QuestionJob
from recruiter.processing import jobs, pauses
from recruiter.processing.model_runs import MAX_ATTEMPTS, RETRY_AFTER


def attempt(job: QuestionJob, *, is_try: bool = False) -> None:
    """`is_try` marks the run that finds out whether an outage has ended."""
    endpoint, stored = settings.ENDPOINT, passages.of(job.resume_id)
    keys = {}
    if endpoint and stored and switch.is_on():
        listed = passages.listed(stored)
        answered = set(ModelAnswer.objects.filter(resume=job.resume_id).values_list("key", flat=True))
        texts = model_answers.columns_for(job).values_list("text", flat=True)
        keys = {text: model_answers.key_of(listed, text, endpoint, job.run) for text in texts}
        keys = {text: key for text, key in keys.items() if key not in answered}
    if not (endpoint and keys):
        if is_try:
            pauses.try_now()  # the try was not used
        jobs.close(job)
        return

    model = endpoint.model_for(job.run)
    if job.attempts > MAX_ATTEMPTS:
        problem = f"The run broke off {MAX_ATTEMPTS} times ({job.problem or 'its worker stopped'})."
        votes = dict.fromkeys(keys, Vote(job.run, model, failed=True))
    else:
        parse = Parse.objects.get(extraction=job.resume.extraction_id)
        shown = masked_passages(parse.document, parse.readings, listed)
        run = ask_model(shown, list(keys), endpoint, job.run)
        failure, votes, problem = run.failure, run.votes, run.failure.message if run.failure else ""
        if failure and is_outage(failure, endpoint, model):
            pauses.note_outage(failure, was_try=is_try)
            # This puts it last: a request too large for a rate limit looks like an outage.
            jobs.postpone(job, problem, seconds=0, counted=False)
            return
        if is_try:
            pauses.end_outage()
        if failure and failure.passing and job.attempts < MAX_ATTEMPTS:
            jobs.postpone(job, problem, seconds=RETRY_AFTER[job.attempts - 1])
            return

    with jobs.finishing(job) as resume:
        common = {"resume": resume, "server": endpoint.server, "model": model, "failure": problem}
        ModelAnswer.objects.bulk_create(
            [
                ModelAnswer(key=key, question=text, record=to_json(votes[text]), **common)
                for text, key in keys.items()
            ],
            ignore_conflicts=True,
        )
        stale.mark_resume(resume.pk, [Column.Kind.QUESTION])
