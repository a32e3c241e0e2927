import lxml.html
import pytest
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.answering import model_answers, switch
from recruiter.models import ModelAnswer, Pause, QuestionJob, SetAside
from recruiter.processing import pauses
from tests.support.applicants import apply, ask, findings, page, shown_cells, texts
from tests.support.model_server import error, says
from tests.support.pointing import points, questions_in
from tests.support.steps import answer_columns

PAYROLL, ROUTES = "Has run payroll", "Has planned routes"
DUTY = "Ran the payroll for ninety drivers."


@pytest.fixture
def applicants(opening):
    """They are read before the model is connected, so every call that it gets is for a question."""
    return [apply(opening, "Ana Silva", duty=DUTY), apply(opening, "Ben Cole")]


@pytest.fixture
def pointing(applicants, model):
    model.script = points({PAYROLL: "ninety drivers", ROUTES: "forty lorries"})
    return model


def use(client, opening, whom):
    response = client.post(reverse("ask-model", args=[opening.pk]), {"use": whom})
    answer_columns()
    return response


def offers(client, opening):
    return texts(page(client, reverse("ask-model", args=[opening.pk])), "button")


def test_nothing_is_spent_before_the_calls_are_counted_and_asked_for(client, opening, pointing, monkeypatch):
    monkeypatch.setattr(model_answers, "PREVIEWED", 1)
    payroll, routes = ask(client, opening, PAYROLL), ask(client, opening, ROUTES)
    ask(client, opening, "At least 2 years of experience")
    assert not pointing.requests
    assert offers(client, opening) == ["Try it on 1 resume: 3 calls", "Ask for all 2: 6 calls"]

    use(client, opening, "preview")
    assert len(pointing.requests) == 3
    assert {PAYROLL, ROUTES} < set(questions_in(pointing.requests[0]).values())
    assert not any(word in pointing.requests[0].prompt for word in ("Ana Silva", "ana@", "2 years"))
    preview = page(client, reverse("ask-model", args=[opening.pk]))
    assert "3 of 3 model runs" in texts(preview, ".preview td")[0]
    assert offers(client, opening)[0] == "Ask for all 2: 3 calls"

    use(client, opening, "everyone")
    assert len(pointing.requests) == 6
    assert findings(client, payroll) == ["found", "absent"]
    assert "3 of 3 model runs" in shown_cells(client, routes)[1][1]


def test_a_new_applicant_is_answered_and_stored_answers_are_not_paid_for_twice(
    client, opening, recruiter, pointing
):
    column = ask(client, opening, PAYROLL)
    use(client, opening, "everyone")
    apply(opening, "Cleo Marsh", duty=DUTY)
    answer_columns()
    assert "3 of 3 model runs" in shown_cells(client, column)[2][1]

    other = teams.create_opening(recruiter, "Payroll clerk")
    apply(other, "Ana Silva", duty=DUTY)
    same, calls = ask(client, other, PAYROLL), len(pointing.requests)
    assert offers(client, other)[1] == "Ask for all 1: 0 calls"
    use(client, other, "everyone")
    assert "3 of 3 model runs" in shown_cells(client, same)[0][1]
    assert len(pointing.requests) == calls


def test_a_file_that_is_no_resume_is_neither_counted_nor_sent(client, opening, applicants, pointing):
    SetAside.objects.create(resume=applicants[1].uploads.get().resume, kind="other", reason="An invoice.")
    ask(client, opening, PAYROLL)
    assert offers(client, opening) == ["Try it on 1 resume: 3 calls", "Ask for all 1: 3 calls"]
    use(client, opening, "everyone")
    assert len(pointing.requests) == 3


def test_an_outage_pauses_questions_and_loses_none(client, opening, pointing):
    column, script = ask(client, opening, PAYROLL), pointing.script
    pointing.script = error(503)
    use(client, opening, "everyone")
    assert Pause.objects.exists()
    assert QuestionJob.objects.count() == 6
    assert "They are paused" in texts(page(client, opening.get_absolute_url()), "[data-live]")[0]
    assert findings(client, column) == ["found", "absent"]

    pointing.script = script
    pauses.try_now()
    answer_columns()
    assert not Pause.objects.exists()
    assert "3 of 3 model runs" in shown_cells(client, column)[0][1]


def test_runs_that_failed_are_said_and_can_be_tried_again(client, opening, pointing):
    column, script = ask(client, opening, PAYROLL), pointing.script
    pointing.script = says(verdict="Hire them")
    use(client, opening, "everyone")
    assert findings(client, column) == ["found", "absent"]
    assert texts(page(client, reverse("ask-model", args=[opening.pk])), ".problem")[0].startswith(
        "2 resumes:"
    )
    pointing.script = script
    use(client, opening, "everyone")
    assert ModelAnswer.objects.filter(failure="").count() == 6


def test_with_the_admins_switch_off_no_question_leaves(client, opening, pointing):
    column = ask(client, opening, PAYROLL)
    client.post(reverse("ask-model", args=[opening.pk]), {"use": "everyone"})
    switch.turn(on=False)
    refusal = lxml.html.fromstring(use(client, opening, "everyone").text)
    assert "turned questions to the model off" in refusal.text_content()
    assert "Ask the model" not in page(client, opening.get_absolute_url()).text_content()
    answer_columns()
    assert not pointing.requests
    assert findings(client, column) == ["found", "absent"]

    switch.turn(on=True)
    findings(client, column)
    answer_columns()
    assert len(pointing.requests) == 6
