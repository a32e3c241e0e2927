from datetime import timedelta

import pytest
from django.utils import timezone

from recruiter import tasks
from recruiter.intake import receiving
from recruiter.models import Job, Pause, Queue, Resume, Run, Wakeup
from recruiter.processing import model_runs, pauses
from recruiter.queues import attempt_next
from recruiter.stability import audits
from recruiter.stability import worker as stability
from tests.support.files import resume_pdf
from tests.support.model_server import completion, error, says
from tests.support.steps import messages, send, values, work_off

STATUS = "/admin/recruiter/heartbeat/"
SAYS_SQL = says(skills=["SQL"])


def first_results(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    work_off(Queue.READ)
    return Resume.objects.get()


def read_by(client, resume):
    return client.get(f"/facts/{resume.facts.get(kind='skill', value='SQL').pk}/").text


def test_the_readers_facts_come_first_and_each_run_is_added_as_it_arrives(client, recruiter, opening, model):
    client.force_login(recruiter)
    model.script = SAYS_SQL
    resume = first_results(opening)
    assert "SQL" in values(resume, "skill")
    assert not model.requests

    attempt_next(Queue.MODEL)
    assert "the trained reader and 1 of" in read_by(client, resume)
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


def test_a_rate_limit_pauses_all_runs_for_as_long_as_the_server_asks(opening, model):
    model.script = [error(429, headers={"Retry-After": "900"}), SAYS_SQL]
    first_results(opening)
    work_off()
    assert len(model.requests) == 1
    assert Pause.objects.get().next_try_at > timezone.now() + timedelta(seconds=500)


@pytest.mark.parametrize(
    ("outage", "told"),
    [
        (error(503), "an error of its own"),
        (error(429), "fewer requests"),
        (error(429, code="insufficient_quota"), "run out of credit"),
        (error(401), "refused the key"),
    ],
)
def test_an_outage_pauses_the_runs_tells_admins_and_ends_by_itself(
    client, admin, opening, model, outage, told
):
    client.force_login(admin)
    model.script = outage
    first_results(opening)
    for _ in range(2 * model_runs.MAX_ATTEMPTS):
        pauses.try_now()
        work_off()
    assert not Run.objects.exists()
    assert told in client.get("/").text

    model.script = SAYS_SQL
    Wakeup.objects.all().delete()
    tasks.sweep()
    assert not messages().exists()
    pauses.try_now()
    tasks.sweep()
    assert messages().count() == 1
    tasks.work.run(Queue.MODEL)
    assert messages().count() == 3
    work_off()
    assert [(run.attempts, run.failure) for run in Run.objects.all()] == [(1, "")] * 3
    assert "paused" not in client.get("/").text


def test_a_resume_that_the_server_fails_on_pauses_nothing_and_can_be_extracted_again(
    client, recruiter, opening, model
):
    client.force_login(recruiter)
    model.script = lambda request: error(500) if request.resume else completion("OK")
    resume = first_results(opening)
    before = values(resume, "job.title")
    work_off()
    assert sum(bool(request.resume) for request in model.requests) == 3 * model_runs.MAX_ATTEMPTS
    assert values(resume, "job.title") == before
    assert "3 failed" in client.get(f"/openings/{opening.pk}/resumes/{resume.pk}/").text

    model.script = SAYS_SQL
    receiving.extract_again([resume.pk])
    work_off()
    assert "3 of 3 model runs" in read_by(client, resume)


@pytest.mark.parametrize("refusal", [error(403), error(429)])
def test_one_resume_that_the_server_always_turns_away_does_not_stop_the_others(opening, model, refusal):
    model.script = lambda request: refusal if "Harlow" in request.resume else SAYS_SQL
    send(opening, {"first.pdf": resume_pdf(), "second.txt": b"Ines Lind\nSkills\nSQL, Excel"})
    for _ in range(5):
        pauses.try_now()
        work_off()
    assert Run.objects.filter(failure="").count() == 3


def test_a_pause_ends_when_its_runs_are_erased(opening, model):
    model.script = error(503)
    resume = first_results(opening)
    work_off()
    tasks.sweep()
    assert Pause.objects.exists()
    resume.person.delete()
    tasks.sweep()
    assert not Pause.objects.exists()


def test_an_admins_switch_stops_all_calls_while_the_readers_go_on(client, admin, recruiter, opening, model):
    model.script = SAYS_SQL
    client.force_login(recruiter)
    client.post(STATUS, {"runs": "pause"})
    assert not Pause.objects.exists()

    client.force_login(admin)
    client.post(STATUS, {"runs": "pause"})
    resume = first_results(opening)
    audits.start(admin, [resume])
    pauses.try_now()
    work_off()
    assert not stability.attempt_next()
    assert (resume.status, model.requests) == ("read", [])
    assert "<td>Model runs</td><td>3</td>" in client.get(STATUS).text

    client.post(STATUS, {"runs": "resume"})
    assert Wakeup.objects.filter(queue=Queue.MODEL).count() == 3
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
    receiving.extract_again([resume.pk])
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
