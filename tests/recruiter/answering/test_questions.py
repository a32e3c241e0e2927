import pytest
from django.db.models.functions import Now
from django.urls import reverse

from recruiter.answering import filling, passages, questions, stale
from recruiter.answering.cells import Content
from recruiter.indexing import store
from recruiter.models import Cell, Column, Finding, IndexedResume, IndexJob, Passages, StaleCell
from recruiter.queues import COLUMNS, attempt_next
from tests.support.applicants import (
    add_column,
    apply,
    apply_with,
    ask,
    counts,
    findings,
    listed,
    page,
    resume_text,
    shown_cells,
    texts,
)
from tests.support.files import resume_pdf
from tests.support.steps import answer_columns, merge, send, work_off

PAYROLL = "Has run payroll"


def test_a_question_is_answered_by_a_passage_with_its_job(client, opening):
    ana = apply(opening, "Ana Silva", duty="Ran the weekly payroll for ninety drivers.")
    apply(opening, "Ben Cole", duty="Assisted with running the payroll.")
    apply(opening, "Cleo Marsh")
    apply_with(opening, resume_pdf(password="x"), "locked.pdf")
    assert add_column(client, opening, "question", PAYROLL) == ""
    column = opening.columns.get()
    assert shown_cells(client, column)[0] == ("unread", "Not answered yet")
    assert "4 cells to come" in texts(page(client, opening.get_absolute_url()), "[data-live]")[0]

    answer_columns()
    assert findings(client, column) == ["found", "look", "absent", "unread"]
    assert shown_cells(client, column)[0][1] == (
        "Ran the weekly payroll for ninety drivers. "
        "Logistics Manager at Harlow Freight Ltd, Mar 2020 to present"
    )
    assert counts(client, column) == [1, 1, 1, 1]
    assert listed(client, opening, **{f"c{column.pk}": ["look", "unread"]}) == ["Ben Cole", "locked.pdf"]
    assert not page(client, opening.get_absolute_url()).cssselect("[data-live]")
    panel = page(client, reverse("evidence", args=[ana.pk]), column=column.pk)
    assert texts(panel, "mark[data-for=quote-1]") == ["Ran the weekly payroll for ninety drivers."]


def test_the_wording_tells_a_time_from_a_credential_and_a_maximum_is_refused(client, opening):
    apply(opening, "Ana Silva", degree="BSc Geography")
    apply(opening, "Ben Cole", title="Staff Nurse")
    years, degree = (
        ask(client, opening, "3 years as a nurse"),
        ask(client, opening, "Bachelor's degree or higher"),
    )
    assert [years.kind, degree.kind] == ["time", "credential"]
    assert findings(client, years) == ["absent", "found"]
    assert shown_cells(client, years)[1][1].endswith("in 1 job. Staff Nurse")
    assert [each == "found" for each in findings(client, degree)] == [True, False]
    assert "no maximum" in add_column(client, opening, "question", "At most 5 years of experience")
    assert "may ask about" in add_column(client, opening, "question", "Is married with children")


def test_cells_follow_new_applicants_and_merges(client, opening, recruiter):
    column = ask(client, opening, PAYROLL)
    first = apply(opening, "Ana Silva")
    second = apply(opening, "Ana Silva", duty="Ran the payroll.")
    answer_columns()
    assert findings(client, column) == ["absent", "found"]
    merge(recruiter, first.person_id, second.person_id)
    answer_columns()
    assert counts(client, column) == [1, 0, 0, 0]
    assert not StaleCell.objects.exists()


def test_looking_at_a_new_column_does_not_have_it_answered_again(client, opening):
    apply(opening, "Ana Silva")
    findings(client, ask(client, opening, PAYROLL))
    assert not StaleCell.objects.exists()


def test_a_cell_made_from_older_facts_never_replaces_a_newer_one(client, opening):
    ana = apply(opening, "Ana Silva", duty="Ran the payroll.")
    add_column(client, opening, "question", PAYROLL)
    stale.split_rows()
    taken_by_a_slow_worker = StaleCell.objects.get()
    stale.mark_resume(ana.uploads.get().resume_id)
    answer_columns()
    stale.save({taken_by_a_slow_worker: Content(Finding.ABSENT)})
    assert findings(client, opening.columns.get()) == ["found"]


def test_a_resume_that_breaks_the_engine_needs_a_look_and_holds_nobody_up(client, opening, monkeypatch):
    apply(opening, "Ana Silva", duty="Broke the engine.")
    apply(opening, "Ben Cole", duty="Ran the payroll.")
    answer = questions.answer

    def fragile(question, resume, *votes):
        return 1 / 0 if "Broke the engine." in resume.texts else answer(question, resume, *votes)

    monkeypatch.setattr(questions, "answer", fragile)
    column = ask(client, opening, PAYROLL)
    assert findings(client, column) == ["look", "found"]
    assert "could not answer" in shown_cells(client, column)[0][1]


def test_of_cells_whose_worker_died_only_the_one_that_kills_it_is_given_up(client, opening, monkeypatch):
    apply(opening, "Ana Silva", duty="Killed the worker.")
    apply(opening, "Ben Cole", duty="Ran the payroll.")
    answer = questions.answer

    def deadly(question, resume, *votes):
        if "Killed the worker." in resume.texts:
            raise SystemExit
        return answer(question, resume, *votes)

    monkeypatch.setattr(questions, "answer", deadly)
    add_column(client, opening, "question", PAYROLL)
    for _ in range(3):
        with pytest.raises(SystemExit):
            filling.fill_next()
        StaleCell.objects.update(due_at=Now())
    answer_columns()
    assert findings(client, opening.columns.get()) == ["look", "found"]


def test_vectors_wait_for_first_facts_and_nobody_is_set_aside_before_they_come(client, opening, settings):
    settings.ENCODER_DIR = None
    apply(opening, "Ana Silva")
    send(opening, {"waiting.txt": resume_text("Ben Cole")})
    column = ask(client, opening, PAYROLL)
    assert not Passages.objects.exclude(vectors=None).exists()
    assert shown_cells(client, column)[0] == ("unread", "Not answered yet")

    work_off()
    answer_columns()
    assert Passages.objects.exclude(vectors=None).count() == 2
    assert findings(client, column) == ["absent", "absent"]


def test_what_an_earlier_version_stored_is_brought_up_to_date_unasked(client, opening):
    apply(opening, "Ana Silva", skills="SQL, Budgeting, Forecasting")
    IndexJob.objects.all().delete()
    StaleCell.objects.all().delete()
    IndexedResume.objects.update(version=0, words=" outdated ")
    Column.objects.create(opening=opening, kind="skill", text="SQL")

    passages.order_outdated()
    stale.check_new_columns()
    while attempt_next(COLUMNS):
        pass
    assert IndexedResume.objects.get().version == store.VERSION
    assert Passages.objects.exists()
    assert Cell.objects.get().finding == "found"
