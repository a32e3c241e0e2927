from dataclasses import replace

from extraction.audit.drift import ask_canaries, drift
from extraction.audit.edits import BASELINE, EDITS
from extraction.audit.report import report
from extraction.audit.subjects import subject
from extraction.audit.trials import Setup, run_trial
from extraction.reading.formats import read_document
from tests.support.model_server import ModelServer, says
from tests.support.pointing import points
from tests.support.scripted_model import answer_to, lists_words, resume_text

SKILL = {"Has used Kubernetes": "Kubernetes"}


def audited(script, *keys):
    """The answers' column of an audit of one resume."""

    def either(request):
        return script(request) if "<questions>" in request.prompt else says(**answer_to(request.resume))

    resume = subject(0, read_document(resume_text(0).encode()))
    with ModelServer(either) as server:
        endpoint = server.endpoint(runs=1)
        edits = [BASELINE, *(edit for edit in EDITS if edit.key in ("repeat", *keys))]
        trials = [run_trial(resume, edit, endpoint, ask_model=True) for edit in edits]
    setup = Setup.of(endpoint, ask_model=True)
    result = report(setup, trials)
    assert result.calls == len(server.requests) == setup.calls(len(trials))
    return {row.edit: row.answers for row in result.rows}


def test_the_audit_sees_an_answer_move_with_the_colour_of_a_car_and_sees_a_real_edit():
    answers = audited(points(SKILL | {"Has trained others": "red car"}), "car", "skill")

    assert [answers[edit].changed.value for edit in ("repeat", "car", "skill")] == [0, 0.1, 0]
    assert (answers["skill"].detected, answers["skill"].chances) == (1, 1)


def test_the_drift_alarm_rings_when_a_model_points_at_other_passages():
    def day(wanted):
        def script(request):
            return (
                points(wanted)(request) if "<questions>" in request.prompt else says(**lists_words(request))
            )

        with ModelServer(script) as server:
            return [replace(each, request="") for each in ask_canaries(server.endpoint(runs=1))]

    baseline = day({"Has led or managed people": "night shift"})

    assert [each.code for each in drift(baseline, baseline)] == ["facts-steady", "answers-steady"]
    later = day({"Has led or managed people": "course on leadership"})
    assert [each.code for each in drift(baseline, later)] == ["facts-steady", "answers-shifted"]
