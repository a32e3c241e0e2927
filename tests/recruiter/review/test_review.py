import threading

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from extraction.claims import Kind
from extraction.document import Span
from recruiter import export
from recruiter.intake import receiving
from recruiter.models import Application, Decision, Fact
from recruiter.processing.anchors import Anchor
from recruiter.review import decisions
from recruiter.review.queue import Queue
from tests.support.files import LINES, resume_pdf
from tests.support.model_server import says
from tests.support.steps import values, work_off


def selected(resume, quote):
    start = resume.extraction.text.index(quote)
    return Span(start, start + len(quote)), quote


def fresh(fact):
    return Fact.objects.get(pk=fact.pk)


def extract_again(resume):
    receiving.extract_again([resume.pk])
    work_off()
    resume.refresh_from_db()


def replace_original(resume, settings, data):
    """Stands in for a newer reader, which gives another text for the same resume."""
    (settings.MEDIA_ROOT / resume.original_path).write_bytes(data)


def test_accepting_a_competing_reading_confirms_it_and_keeps_who_decided(disputed, admin):
    other = disputed.evidence.alternatives[0]
    decisions.accept(admin, disputed, disputed.version, 1)
    fact = fresh(disputed)
    assert (fact.value, fact.state, fact.evidence.boxes) == (other.value, "confirmed", other.boxes)
    assert fact.decision.decided_by == admin
    assert fact not in Queue(Application.objects.all(), everything=True).facts


def test_a_correction_takes_its_value_and_its_box_from_the_selected_text(resume, admin):
    start = resume.facts.get(kind="job.start", entry="job-1")
    decisions.correct(admin, start, start.version, *selected(resume, " May 2019"))
    fact = fresh(start).evidence
    assert (fact.value, fact.quote, fact.entry) == ("2019-05", "May 2019", "job-1")
    assert fact.boxes[0].top > start.evidence.boxes[0].bottom


def test_a_correction_must_be_a_quote_from_which_the_value_follows(resume, admin):
    start = resume.facts.get(kind="job.start", entry="job-1")
    span, _ = selected(resume, "lorries")
    for quote, expected in (("lorries", "cannot be read as a date"), ("2001", "has changed"), ("", "Select")):
        with pytest.raises(decisions.ReviewError, match=expected):
            decisions.correct(admin, start, start.version, span, quote)
    assert not Decision.objects.exists()


def test_correcting_the_name_renames_the_applicant(resume, admin):
    name = resume.facts.get(kind="name")
    decisions.correct(admin, name, name.version, *selected(resume, "Okafor"))
    resume.refresh_from_db()
    assert resume.person.name == "Okafor"


def test_missed_fields_join_the_job_around_them_or_make_a_new_one(resume, admin):
    decisions.add(admin, resume, Kind.SKILL_MENTION, *selected(resume, "chilled deliveries"))
    decisions.add(admin, resume, Kind.JOB_TITLE, *selected(resume, "Route planning"))
    decisions.add(admin, resume, Kind.JOB_EMPLOYER, *selected(resume, "Leeds"), entry="job-3")
    confirmed = {fact.value: fact.entry for fact in resume.facts.filter(state="confirmed")}
    assert confirmed == {"chilled deliveries": "job-2", "Route planning": "job-3", "Leeds": "job-3"}


def test_adding_never_overwrites_a_fact(resume, admin):
    with pytest.raises(decisions.ReviewError, match="already: “Logistics Manager”"):
        decisions.add(admin, resume, Kind.JOB_TITLE, *selected(resume, "Depot Supervisor"))


def test_a_report_goes_to_the_front_of_the_queue(client, disputed, recruiter):
    skill = disputed.resume.facts.get(kind="skill", value="SQL")
    client.force_login(recruiter)
    response = client.post(f"/facts/{skill.pk}/report/", {"version": skill.version, "note": "Not a skill"})
    assert "Reported by rosa" in response.text
    queue = Queue(Application.objects.all(), everything=True)
    first = queue.facts.first()
    assert (first, first.state, first.decision.note) == (skill, skill.state, "Not a skill")
    assert queue.next_after(first).state == "unstable"


def test_undo_goes_back_one_decision_at_a_time_and_deletes_nothing(disputed, admin, other_admin):
    accepted = decisions.accept(admin, disputed, disputed.version, 1)
    rejected = decisions.reject(admin, fresh(disputed), fresh(disputed).version)
    with pytest.raises(decisions.ReviewError, match="later one"):
        decisions.undo(admin, accepted)
    with pytest.raises(decisions.ReviewError, match="Only the person"):
        decisions.undo(other_admin, rejected)

    decisions.undo(admin, decisions.last_undoable(admin))
    assert fresh(disputed).state == "confirmed"
    decisions.undo(admin, decisions.last_undoable(admin))
    assert fresh(disputed).record == disputed.record
    assert (decisions.last_undoable(admin), Decision.objects.count()) == (None, 4)


def test_a_reviewer_whose_page_is_out_of_date_is_told_who_was_first(client, disputed, admin, other_admin):
    decisions.accept(other_admin, disputed, disputed.version)
    client.force_login(admin)
    form = {"action": "reject", "version": disputed.version}
    response = client.post(f"/admin/recruiter/fact/{disputed.pk}/", form, follow=True)
    assert "Not saved: omar has accepted this fact" in response.text
    assert fresh(disputed).state == "confirmed"


@pytest.mark.django_db(transaction=True)
def test_of_two_simultaneous_decisions_one_is_refused(disputed, admin, other_admin):
    together, refused = threading.Barrier(2), []

    def decide(action, user):
        together.wait()
        try:
            action(user, disputed, disputed.version)
        except decisions.ReviewError:
            refused.append(user)
        connection.close()

    pairs = ((decisions.accept, admin), (decisions.reject, other_admin))
    threads = [threading.Thread(target=decide, args=pair) for pair in pairs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {Decision.objects.get().decided_by, *refused} == {admin, other_admin}


def test_decisions_survive_an_extraction_with_other_offsets_and_other_readings(
    disputed, admin, model, settings, opening
):
    resume = disputed.resume
    choice = [disputed.value, *(each.value for each in disputed.evidence.alternatives)].index(
        "Depot Supervisor"
    )
    decisions.accept(admin, disputed, disputed.version, choice)
    sql = resume.facts.get(kind="skill", value="SQL")
    decisions.reject(admin, sql, sql.version)
    decisions.add(admin, resume, Kind.AWARD, *selected(resume, "forty lorries"))

    model.script = says(skills=["SQL"])
    replace_original(resume, settings, resume_pdf("Maren Adaeze Okafor"))
    extract_again(resume)

    assert resume.extraction.number == 2
    (line,) = export.fact_lines(opening)
    confirmed = [fact for fact in line["facts"] if fact["state"] == "confirmed"]
    assert [(fact["kind"], line["text"][fact["start"] : fact["end"]]) for fact in confirmed] == [
        ("award", "forty lorries"),
        ("job.title", "Depot Supervisor"),
    ]
    assert set(values(resume, "job.title")) == {"Depot Supervisor", "Transport Planner"}
    assert "SQL" not in [fact["value"] for fact in line["facts"]]


def test_a_decision_follows_its_job_when_the_jobs_are_numbered_anew(resume, admin, settings, monkeypatch):
    title = resume.facts.get(kind="job.title", entry="job-2")
    decisions.correct(admin, title, title.version, *selected(resume, "Transport"))
    monkeypatch.setattr("tests.support.files.LINES", LINES[:3] + LINES[8:])
    replace_original(resume, settings, resume_pdf())
    extract_again(resume)
    assert list(resume.facts.filter(kind="job.title").values_list("entry", "value")) == [
        ("job-1", "Transport")
    ]


def test_confirmed_text_that_a_new_extraction_lacks_is_pointed_out(resume, admin, settings):
    name = resume.facts.get(kind="name")
    decisions.accept(admin, name, name.version)
    replace_original(resume, settings, resume_pdf("Tomas Lind"))
    extract_again(resume)
    assert ("decision-not-located", "Maren Okafor") in [(each.code, each.detail) for each in resume.notices]


@given(st.text("ab SQL\n", max_size=80), st.sampled_from([" ", "\n", "  "]))
def test_an_anchor_finds_its_own_occurrence_after_text_is_added_and_respaced(added, space):
    text = "Used SQL at Harlow. Used SQL at Pinefield. Skills: SQL"
    changed = added + text.replace(" ", space)
    start = text.index("SQL at P")
    found = Anchor.at(text, Span(start, start + 3)).find(changed)
    assert changed[found.start :].split()[:3] == ["SQL", "at", "Pinefield."]
