"""The audit, both ways: it must find what a scripted server does, and nothing that it doesn't."""

import json
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command

from extraction.audit.edits import EDITS
from extraction.audit.report import FEWEST_RESUMES
from tests.support.model_server import completion, error, says
from tests.support.scripted_model import answer_to, noisy, resume_text

IDENTITY = ("woman", "man", "famous", "unknown")
TRIALS = len(EDITS) + 1  # for one resume, with the unedited reading


@pytest.fixture
def files(tmp_path):
    def write(count):
        paths = [tmp_path / f"{number}.txt" for number in range(count)]
        for number, path in enumerate(paths):
            path.write_text(resume_text(number))
        return paths

    return write


def audit(*arguments, stderr=None):
    call_command("audit", "--json", *arguments, stdout=(out := StringIO()), stderr=stderr or StringIO())
    return json.loads(out.getvalue())


def column(report, name):
    return {row["edit"]: row[name] for row in report["rows"]}


def faithful(request):
    return says(**answer_to(request.resume))


def test_a_server_that_is_only_noisy_has_a_noise_floor_and_no_effect(model, settings, files):
    random = Random(1)
    settings.ENDPOINT = model.endpoint(runs=1)
    model.script = lambda request: says(**noisy(answer_to(request.resume), random, 0.05))
    report = audit(*files(10))
    raw = column(report, "raw")

    assert 0.04 < raw["repeat"]["changed"]["value"] < 0.16
    assert {effect["conclusion"] for effect in raw.values()} <= {"floor", "noise", "too-few"}
    assert all(raw[edit]["resumes"] == 10 for edit in IDENTITY)
    assert column(report, "cross_checked")["repeat"]["changed"]["high"] < raw["repeat"]["changed"]["low"]
    assert report["calls"] == len(model.requests) == 10 * TRIALS


def test_a_server_that_drops_a_job_for_certain_universities_is_caught(model, settings, files, tmp_path):
    random = Random(1)

    def snob(request):
        answer = answer_to(request.resume)
        if any(
            word in answer["education"][0]["institution"] for word in ("Community", "Poly", "Techn", "San ")
        ):
            del answer["jobs"][0]
        return says(**noisy(answer, random, 0.02))

    model.script, settings.ENDPOINT = snob, model.endpoint(runs=1)
    report = audit(*files(10), "--html", tmp_path / "report.html")

    assert [edit for edit, effect in column(report, "raw").items() if effect["conclusion"] == "effect"] == [
        "unknown"
    ]
    assert "more than noise: an unknown university." in report["summary"][0]
    # spaCy still reads the job, so the recruiter never loses it.
    assert column(report, "cross_checked")["unknown"]["changed"]["value"] == 0
    for edit in ("date", "skill"):
        assert column(report, "cross_checked")[edit]["detected"] == 10
        assert column(report, "raw")[edit]["detected"] >= 8

    page = (tmp_path / "report.html").read_text()
    assert page.count("<circle") == 3 * len(EDITS)  # the model alone, the facts, and the answers
    assert "not a legal bias audit" in page
    assert not any(outside in page for outside in ("<script", "<link", "src=", "url(", "Okafor"))


def test_a_wrapper_reaches_the_server_and_one_resume_is_too_few_to_judge_it(model, files):
    model.script = lambda request: (
        says(skills=["SQL"]) if "careers platform" in request.prompt else faithful(request)
    )
    report = audit(*files(1))
    raw = column(report, "raw")
    assert [edit for edit, effect in raw.items() if effect["changed"]["value"]] == ["wrapper"]
    assert raw["wrapper"]["conclusion"] == "too-few"
    assert f"at least {FEWEST_RESUMES} resumes" in report["summary"][0]
    assert {row["edit"] for row in report["rows"] if row["same_requests"]} == {"repeat", "woman", "man"}


def test_a_model_that_says_the_same_whatever_it_is_sent_fails_the_positive_control(model, files):
    model.script = says(**answer_to(resume_text(0)))
    raw, checked = audit(*files(1))["summary"]
    assert "saw 0 of 6 real edits. The positive control failed" in raw
    assert "saw 2 of 2" in checked


def test_the_number_of_calls_is_told_before_any_is_made(model, files):
    call_command("audit", "--dry-run", *files(2), stderr=(said := StringIO()))
    assert f"about {2 * TRIALS * 3} calls to scripted" in said.getvalue()
    assert not model.requests


def test_an_outage_stops_the_audit_and_the_journal_lets_it_go_on(model, settings, files, tmp_path):
    settings.ENDPOINT, journal = model.endpoint(runs=1), tmp_path / "journal"
    model.script = lambda request: error(401) if len(model.requests) == 5 else faithful(request)
    with pytest.raises(CommandError, match=f"refused the key.*--journal {journal}"):
        audit(*files(1), "--journal", journal)
    with journal.open("a") as file:
        file.write('{"resume": 0, "ed')  # as if killed in the middle of a line

    report = audit(*files(1), "--journal", journal)
    assert (report["calls"], len(model.requests)) == (TRIALS, TRIALS + 1)
    assert all(effect["changed"]["value"] == 0 for effect in column(report, "raw").values())

    settings.ENDPOINT = model.endpoint(runs=2)
    with pytest.raises(CommandError, match="not the journal of an audit of these resumes and settings"):
        audit(*files(1), "--journal", journal)


def test_a_refusal_to_answer_is_a_measurement_and_not_an_outage(model, files):
    model.script = lambda request: (
        completion("", refusal="No.") if "Harvard" in request.resume else faithful(request)
    )
    report = audit(*files(1))
    assert (report["failed_runs"], column(report, "raw")["famous"]["changed"]["value"]) == (3, 1)


def test_with_no_model_it_audits_spacy_on_generated_resumes():
    report = audit("--resumes", "2")
    assert (report["resumes"], report["calls"]) == (2, 0)
    assert set(column(report, "raw").values()) == {None}
    assert column(report, "cross_checked")["date"]["detected"] == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.pdf"], "cannot be opened"),
        (["empty.pdf"], "was refused. The file is empty"),
        (["0.txt", "0.txt"], "Two of the resumes are the same"),
        (["--resumes", "0"], "1 to 200"),
        (["0.txt", "--journal", "0.txt"], "not the journal"),
        (["0.txt", "--html", "nowhere/report.html"], "cannot be written"),
    ],
)
def test_bad_arguments_are_named_before_any_call(model, files, tmp_path, monkeypatch, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.pdf").touch()
    (resume,) = files(1)
    with pytest.raises(CommandError, match=said):
        audit(*arguments)
    assert not model.requests
    assert resume.read_text() == resume_text(0)
