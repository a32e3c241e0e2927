from datetime import timedelta

from django.utils import timezone

from recruiter import intake
from recruiter.models import Job, Queue, Resume, Run
from recruiter.processing import model_runs
from recruiter.processing.attempts import attempt_next
from tests.model_server import completion, error, says
from tests.recruiter.files import resume_pdf
from tests.recruiter.steps import send, values, work_off

SAYS_SQL = says(skills=["SQL"])


def first_results(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    work_off(Queue.READ)
    return Resume.objects.get()


def read_by(client, resume):
    return client.get(f"/facts/{resume.facts.get(kind='skill', value='SQL').pk}/").text


def test_spacys_facts_come_first_and_each_run_is_added_as_it_arrives(client, recruiter, opening, model):
    client.force_login(recruiter)
    model.script = SAYS_SQL
    resume = first_results(opening)
    assert "SQL" in values(resume, "skill")
    assert not model.requests

    attempt_next(Queue.MODEL)
    assert "spaCy readings and 1 of" in read_by(client, resume)
    work_off()
    assert "3 of 3 model runs" in read_by(client, resume)


def test_an_open_page_gets_the_new_facts_and_stops_asking_after_the_last_run(
    client, recruiter, opening, model
):
    client.force_login(recruiter)
    model.script = SAYS_SQL
    resume = first_results(opening)
    address = f"/resumes/{resume.pk}/changes/?revision={resume.revision}&extraction={resume.extraction_id}"
    unchanged = client.get(address).text
    assert "every 2s" in unchanged
    assert "Harlow" not in unchanged

    work_off()
    changed = client.get(address).text
    assert "every 2s" not in changed
    assert "Harlow" in changed


def test_a_rate_limit_postpones_the_run_for_as_long_as_the_server_asks(opening, model):
    model.script = [error(429, headers={"Retry-After": "900"}), SAYS_SQL]
    first_results(opening)
    attempt_next(Queue.MODEL)
    assert Job.objects.get(run=1).due_at > timezone.now() + timedelta(seconds=500)
    assert not Run.objects.exists()

    work_off()
    assert [(run.attempts, run.failure) for run in Run.objects.all()] == [(2, ""), (1, ""), (1, "")]


def test_an_outage_ends_as_failed_runs_and_extracting_again_recovers(client, recruiter, opening, model):
    client.force_login(recruiter)
    model.script = error(500)
    resume = first_results(opening)
    before = values(resume, "job.title")
    work_off()
    assert len(model.requests) == 3 * model_runs.MAX_ATTEMPTS
    assert values(resume, "job.title") == before
    assert "3 failed" in client.get(f"/openings/{opening.pk}/resumes/{resume.pk}/").text

    model.script = SAYS_SQL
    intake.extract_again([resume.pk])
    work_off()
    assert "3 of 3 model runs" in read_by(client, resume)


def test_a_reply_that_postgres_would_refuse_fails_only_its_own_run(opening, model):
    model.script = lambda request: completion("Sure!\0\ud800") if request.run == 2 else SAYS_SQL
    first_results(opening)
    work_off()
    assert [(run.attempts, bool(run.failure)) for run in Run.objects.all()] == [
        (1, False),
        (1, True),
        (1, False),
    ]


def test_runs_that_wait_for_a_model_that_was_disconnected_are_closed(opening, model, settings):
    first_results(opening)
    settings.ENDPOINT = None
    work_off()
    assert ["disconnected" in run.failure for run in Run.objects.all()] == [True] * 3


def test_extracting_again_drops_the_runs_of_the_old_extraction(opening, model):
    resume = first_results(opening)
    intake.extract_again([resume.pk])
    work_off(Queue.READ)
    assert [job.extraction.number for job in Job.objects.all()] == [2, 2, 2]


def test_only_admins_see_an_invented_claim_along_with_the_record_of_the_runs(
    client, admin, recruiter, opening, model
):
    model.script = says(awards=["Haulier of the Year"])
    resume = first_results(opening)
    work_off()
    client.force_login(recruiter)
    assert "Haulier" not in client.get(f"/openings/{opening.pk}/resumes/{resume.pk}/").text

    client.force_login(admin)
    address = f"/admin/recruiter/extraction/{resume.extraction_id}/change/"
    runs, _, discards = client.get(address).text.partition("Discarded claims")
    assert discards.count("Haulier of the Year") == 3
    for recorded in ("scripted-1", Run.objects.first().model_run.prompt_version, ">300<", ">50<"):
        assert recorded in runs

    client.post(address)
    assert Job.objects.get().queue == Queue.READ
