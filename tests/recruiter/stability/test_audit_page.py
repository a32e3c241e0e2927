import pytest
from django.db.models.functions import Now

from extraction.audit.edits import EDITS
from recruiter.models import Resume
from recruiter.processing import jobs
from recruiter.stability import audits, worker
from recruiter.stability.models import Audit, StabilityJob, TrialRecord
from tests.support.model_server import error, says
from tests.support.scripted_model import answer_to, resume_text
from tests.support.steps import run_stability_jobs, send, work_off

NEW = "/admin/stability/audit/add/"
TRIALS = len(EDITS) + 1


def faithful(request):
    return says(**answer_to(request.resume))


@pytest.fixture
def page(client, admin, opening, model, settings):
    """The page of an audit of one stored resume, with three trials done."""
    model.script, settings.ENDPOINT = faithful, model.endpoint(runs=1)
    send(opening, {"cv.txt": resume_text(0).encode()})
    work_off()
    model.requests.clear()
    choice = {"opening": opening.pk, "number": 5}
    assert f"about {TRIALS} calls" in client.get(NEW, choice).text
    address = client.post(NEW, choice).url
    for _ in range(3):
        worker.attempt_next()
    return address


def test_a_stopped_audit_goes_on_where_it_was_and_never_uses_stored_replies(client, page, model):
    assert f"3 of {TRIALS} trials done" in client.get(page).text
    client.post(page, {"stop": ""})
    assert run_stability_jobs() == 0
    assert "Another colour of car" in client.get(page).text

    client.post(page)
    client.post(page)
    run_stability_jobs()
    assert "It saw 2 of 2 real edits" in client.get(page).text
    assert client.get(page.replace("change/", "report.json")).json()["calls"] == len(model.requests) == TRIALS
    assert Resume.objects.get().extractions.count() == 1


def test_an_outage_or_new_settings_stop_the_audit_with_the_reason(client, page, model, settings):
    model.script = error(402)
    run_stability_jobs()
    assert "run out of credit" in client.get(page).text

    model.script, settings.ENDPOINT = faithful, model.endpoint(runs=2)
    client.post(page)
    run_stability_jobs()
    assert "start a new audit" in client.get(page).text
    assert TrialRecord.objects.count() == 3


def test_a_trial_whose_worker_died_is_made_again_and_the_late_one_is_not_saved(page):
    stalled = jobs.claim_first(StabilityJob.objects.all())
    StabilityJob.objects.update(due_at=Now())
    worker.attempt_next()
    with pytest.raises(jobs.LeaseLost):
        audits.attempt(stalled, stalled.audit)
    assert (TrialRecord.objects.count(), StabilityJob.objects.count()) == (4, 1)


def test_a_trial_that_keeps_killing_its_worker_stops_the_audit(client, page):
    StabilityJob.objects.update(attempts=worker.MAX_ATTEMPTS)
    run_stability_jobs()
    assert "It broke off 3 times" in client.get(page).text


def test_erasing_a_resume_erases_its_trials_and_the_audit_still_ends(client, page):
    Resume.objects.get().person.delete()
    assert not TrialRecord.objects.exists()
    run_stability_jobs()
    assert "Finished" in client.get(page).text


def test_nothing_starts_on_an_empty_opening_or_a_wrong_number(client, admin, opening):
    assert "has no resume that was read" in client.post(NEW, {"opening": opening.pk, "number": 5}).text
    assert "less than or equal to 200" in client.post(NEW, {"number": 201}).text
    assert not Audit.objects.exists()
