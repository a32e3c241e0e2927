from dataclasses import replace
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db.models import F

from recruiter.intake import receiving
from recruiter.models import ModelCheck, Queue, Resume
from recruiter.stability import model_checks, worker
from recruiter.stability.models import StabilityJob
from tests.support.model_server import Response, completion, error, says
from tests.support.scripted_model import counted, lists_words, resume_text
from tests.support.steps import run_stability_jobs, send, work_off

CHECKS = "/admin/stability/modelcheck/"
WARNING = "The model needs a look"


def honest(request):
    return counted(request, lists_words(request))


def adding(tokens):
    return lambda request: counted(request, lists_words(request), hidden=tokens)


def forgetful(request):
    return counted(request, {"skills": lists_words(request)["skills"][::2]})


def check_model():
    call_command("check_model", stdout=(out := StringIO()))
    return out.getvalue()


def next_day(model, script):
    """Lets a day pass, and returns the problems that the scheduled check then finds."""
    model.script = script
    ModelCheck.objects.update(created_at=F("created_at") - timedelta(hours=25))
    model_checks.keep_schedule()
    assert run_stability_jobs() == 1
    return {finding.code for finding in model_checks.latest().problems}


@pytest.fixture
def watched(db, model, settings):
    """A model whose baseline has been taken."""
    settings.ENDPOINT = model.endpoint(runs=1)
    assert next_day(model, honest) == set()
    return model


def test_a_sound_connection_passes(model):
    model.script = honest
    assert "no hidden prompt and no truncation" in check_model()


@pytest.mark.parametrize(
    ("script", "code"),
    [
        (error(401), "unauthorised"),
        (error(404), "not-found"),
        (Response("<html>"), "not-a-completion"),
        (completion("Happy to help!"), "not-json"),
        (says(skills=["Basket weaving"]), "misquotes"),
        (adding(150), "hidden-prompt"),
        (lambda request: counted(request, lists_words(request), most=1024), "truncated"),
        (
            lambda request: error(400, "context window") if len(request.prompt) > 5000 else honest(request),
            "context",
        ),
    ],
)
def test_check_model_names_what_is_wrong(model, script, code):
    model.script = script
    with pytest.raises(CommandError, match=f"found: {code}.$"):
        check_model()


def test_a_server_that_does_not_count_tokens_is_not_given_a_clean_bill(model):
    model.script = lambda request: says(**lists_words(request))
    assert "a hidden prompt or truncation cannot be seen" in check_model()


def test_check_model_says_when_there_is_no_model():
    with pytest.raises(CommandError, match="Set both OPENAI_BASE_URL and VERBATIM_MODELS"):
        check_model()


def test_a_server_that_starts_adding_a_system_prompt_warns_admins_until_it_stops(watched, client, admin):
    assert next_day(watched, honest) == set()
    assert WARNING not in client.get("/admin/").text

    # Too short for the connection test to tell from a chat template, and the facts stay as they were.
    assert next_day(watched, adding(12)) == {"prompt-grew"}
    assert "now counts 12 more tokens" in client.get("/admin/").text
    assert WARNING in client.get("/").text

    assert next_day(watched, honest) == set()
    assert WARNING not in client.get("/admin/").text


def test_recruiters_are_not_warned_and_cannot_reach_the_pages(watched, client):
    next_day(watched, adding(12))
    client.force_login(User.objects.create(username="rosa"))
    assert WARNING not in client.get("/").text
    for page in ("modelcheck/", "summary/", "audit/add/", "audit/1/change/", "audit/1/report.json"):
        assert client.post(f"/admin/stability/{page}").url.startswith("/admin/login/")


def test_shifted_facts_and_a_shrunken_prompt_raise_the_alarm(watched):
    assert next_day(watched, forgetful) == {"facts-shifted"}
    assert next_day(watched, lambda request: counted(request, lists_words(request), most=100)) == {
        "prompt-shrank",
        "truncated",
    }


def test_an_accepted_change_is_the_new_baseline(watched, client, admin):
    assert next_day(watched, adding(150)) == {"prompt-grew", "hidden-prompt"}
    client.post(CHECKS, {"accept": model_checks.alarm().pk})
    assert model_checks.alarm() is None
    assert next_day(watched, adding(150)) == set()
    assert next_day(watched, adding(200)) == {"prompt-grew"}


def test_new_settings_are_checked_against_the_old_baseline_and_unchanged_ones_are_not(watched, settings):
    model_checks.keep_schedule()
    assert not StabilityJob.objects.exists()

    watched.script, settings.ENDPOINT = forgetful, replace(settings.ENDPOINT, models=("cheaper",))
    model_checks.keep_schedule()
    model_checks.keep_schedule()
    assert run_stability_jobs() == 1
    assert [(each.code, each.model) for each in model_checks.alarm().problems] == [
        ("facts-shifted", "cheaper")
    ]


def test_an_outage_is_reported_once_and_never_becomes_the_baseline(watched):
    before = model_checks.baseline()
    next_day(watched, error(401))
    assert [finding.code for finding in model_checks.alarm().findings] == ["unauthorised"]
    assert model_checks.baseline() == before


def test_a_scheduled_check_lets_waiting_resumes_go_first(model, opening):
    send(opening, {"cv.txt": resume_text(0).encode()})
    work_off(Queue.READ)
    model_checks.request(ModelCheck.Reason.SCHEDULE)
    assert worker.attempt_next()
    assert not model.requests
    assert StabilityJob.objects.get().attempts == 0


def test_extracting_again_is_free_until_the_settings_change_or_the_model_drifts(watched, opening, settings):
    def calls_for_extracting_again():
        before = len(watched.requests)
        receiving.extract_again([Resume.objects.get().pk])
        work_off()
        assert Resume.objects.get().extraction.runs.get().model_run.reading.claims
        return len(watched.requests) - before

    send(opening, {"cv.txt": resume_text(0).encode()})
    work_off()
    assert calls_for_extracting_again() == 0
    next_day(watched, forgetful)
    assert [calls_for_extracting_again(), calls_for_extracting_again()] == [1, 0]
    settings.ENDPOINT = replace(settings.ENDPOINT, models=("another",))
    assert calls_for_extracting_again() == 1
