import pytest

from extraction.output import who_read
from extraction.pipeline import extract
from recruiter.models import Resume, Summary
from tests.support.model_server import says
from tests.support.scripted_model import answer_to, resume_text
from tests.support.steps import send, work_off

RESUME = resume_text(0).encode()
FIRST, SECOND, _ = answer_to(resume_text(0))["jobs"]


def cutting_a_title(*runs):
    """These runs give only the last word of the second job's title."""

    def script(request):
        answer = answer_to(request.resume)
        for job in answer["jobs"]:
            if job["employer"] == SECOND["employer"] and request.run in runs:
                job["title"] = job["title"].split()[-1]
        return says(**answer)

    return script


def titles(extraction):
    return [fact for fact in extraction.checked.facts if fact.kind == "job.title"]


@pytest.fixture
def two_spacy_readings(monkeypatch):
    """Few enough for two dissenting runs to leave a fact in doubt."""
    from extraction.nlp import reader

    read = reader.read_with_spacy

    def fullest_two(*arguments):
        return tuple(sorted(read(*arguments), key=lambda reading: len(reading.claims))[-2:])

    monkeypatch.setattr(reader, "read_with_spacy", fullest_two)


pytestmark = pytest.mark.usefixtures("two_spacy_readings")


def test_a_further_run_is_shown_only_the_disputed_entry_and_settles_it(model):
    model.script = cutting_a_title(1, 2)
    assert titles(extract(RESUME, model.endpoint()))[1].state == "unstable"

    model.requests.clear()
    first, second, _ = titles(extract(RESUME, model.endpoint(further_runs=5)))
    (further,) = model.requests[3:]
    assert further.resume == f"EXPERIENCE\n{SECOND['title']} | {SECOND['employer']} | May 2017 – June 2020"
    assert (second.state, who_read(second.votes)) == ("verified", "2 spaCy readings and 2 of 4 model runs")
    assert who_read(first.votes) == "2 spaCy readings and 3 of 3 model runs"


@pytest.mark.parametrize("dissenting", [(), (1,), (1, 2, 3)], ids=["agreed", "outvoted", "of one mind"])
def test_no_further_run_is_made_where_it_could_change_nothing(model, dissenting):
    model.script = cutting_a_title(*dissenting)
    extract(RESUME, model.endpoint(further_runs=5))
    assert len(model.requests) == 3


def test_further_runs_end_once_the_dissent_cannot_be_outvoted(model):
    model.script = cutting_a_title(1, 2, 4)
    assert titles(extract(RESUME, model.endpoint(further_runs=5)))[1].state == "unstable"
    assert len(model.requests) == 4


def test_a_further_run_has_no_say_on_anything_that_it_was_not_shown(model):
    strays = says(jobs=[FIRST | {"title": FIRST["title"].split()[-1]}], awards=["Mathematics"])
    model.script = lambda request: strays if request.run > 3 else cutting_a_title(1, 2)(request)
    plain, further = (extract(RESUME, model.endpoint(further_runs=count)) for count in (0, 2))
    assert titles(further)[0] == titles(plain)[0]
    assert len(further.checked.facts) == len(plain.checked.facts)


def test_the_workers_stop_at_the_cap(model, opening, settings):
    model.script = lambda request: cutting_a_title(1, 2)(request) if request.run <= 3 else says(jobs=[])
    settings.ENDPOINT = model.endpoint(further_runs=2)
    send(opening, {"cv.txt": RESUME})
    work_off()
    assert [FIRST["employer"] in request.resume for request in model.requests] == [True] * 3 + [False] * 2
    assert Resume.objects.get().facts.get(kind="job.title", entry="job-2").state == "unstable"
    assert Summary.objects.get().runs == 5
