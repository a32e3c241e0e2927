from datetime import date

import pytest

from extraction.claims import EntryType
from extraction.document import Span
from extraction.questions.answers import BadQuestion
from extraction.questions.asking import answer, read_question
from extraction.questions.requirement import Requirement
from extraction.questions.resume import DatedEntry, Resume


def asked(question, *jobs):
    """Each job is a title, a start, an end, and perhaps that a date is unstable."""
    entries = tuple(
        DatedEntry(f"job-{at}", EntryType.JOB, Span(at, at + 1), title, title, "Tern Ltd", *dates)
        for at, (title, *dates) in enumerate(jobs, 1)
    )
    return answer(read_question(question), Resume((), entries, date(2025, 6, 15)))


def test_only_matching_jobs_are_counted_and_shown():
    jobs = [
        ("Staff Nurse", "2020-01", "2022-12"),
        ("Barista", "2010-01", "2019-12"),
        ("Nurse", "2023-07", "present"),
    ]

    result = asked("At least five years as a nurse", *jobs)

    assert (result.finding, result.note) == ("found", "5 years in 2 jobs.")
    assert [(each.quote, each.note) for each in result.quotes] == [
        ("Staff Nurse", "3 years"),
        ("Nurse", "2 years"),
    ]
    assert asked("6+ years in nursing roles", *jobs).finding == "not-found"
    assert asked("15 years of experience", *jobs).finding == "found"


def test_overlaps_count_once():
    result = asked("4 years as a nurse", ("Nurse", "2020-01", "2022-12"), ("Nurse", "2021-01", "2023-06"))

    assert (result.finding, result.note) == ("not-found", "3 years 6 months in 2 jobs.")


@pytest.mark.parametrize(
    ("years", "finding"), [(2, "found"), (3, "needs-a-look"), (4, "needs-a-look"), (5, "not-found")]
)
def test_years_without_months_give_a_range(years, finding):
    result = asked(f"At least {years} years of experience", ("Nurse", "2018", "2021"))

    assert result.finding == finding
    assert result.note.startswith("Between 2 years 2 months and 4 years")


def test_jobs_within_single_years_may_each_be_a_whole_year():
    result = asked(
        "3 years of experience", *(("Tester", str(year), str(year)) for year in range(2014, 2024, 2))
    )

    assert result.finding == "needs-a-look"
    assert result.note.startswith("Between 5 months and 5 years in 5 jobs.")


@pytest.mark.parametrize(
    "job", [("Nurse", None, None), ("Nurse", "2020-01", "2019-01"), ("Nurse", "2010-01", "2020-01", True)]
)
def test_an_undated_job_or_an_unstable_date_needs_a_look(job):
    assert asked("5 years as a nurse", job).finding == "needs-a-look"
    assert asked("5 years as a nurse", job, ("Nurse", "2000-01", "2009-01")).finding == "found"


def test_a_resume_with_no_jobs_read_is_not_set_aside():
    assert {asked(text).finding for text in ("2 years of experience", "Currently employed")} == {
        "needs-a-look"
    }


def test_a_description_can_make_a_job_match_but_not_give_it_a_title(ask, job):
    text = job("Ran payroll for 200 people.")

    assert ask("At least 3 years in jobs that match payroll", text).finding == "found"
    assert ask("At least 3 years in payroll roles", text).finding == "needs-a-look"


def test_years_that_are_only_claimed_need_a_look(ask, job):
    result = ask(
        "10 years of welding", "SUMMARY\nTwelve years of welding at sea.\n\n" + job("Answered phones.")
    )

    assert (result.finding, result.quotes[0].quote) == ("needs-a-look", "Twelve years of welding at sea.")


@pytest.mark.parametrize(
    ("question", "end", "finding"),
    [
        ("In a job since March 2024", "2024-03", "found"),
        ("In a job since 2024-03", "2024-02", "not-found"),
        ("In a job since March 2024", "2024", "needs-a-look"),
        ("In a job since 2024", "2024", "found"),
        ("In a job since 2024", None, "needs-a-look"),
        ("Currently employed", "present", "found"),
        ("Currently employed", "2025-01", "not-found"),
        ("Currently or recently employed", "2025-01", "found"),
        ("Has worked in the last two years", "2023-01", "not-found"),
    ],
)
def test_in_a_job_since(question, end, finding):
    assert asked(question, ("Nurse", "2015-01", end)).finding == finding


@pytest.mark.parametrize(
    "text", ["At most 5 years of experience", "Less than two years in sales", "3 years or less"]
)
def test_there_is_no_maximum(text):
    with pytest.raises(BadQuestion, match="no maximum"):
        read_question(text)


@pytest.mark.parametrize(
    "text", ["Has taught 5-year-olds", "Has written a three-year plan", "Has run year-end close"]
)
def test_other_years_are_not_about_time(text):
    assert isinstance(read_question(text), Requirement)
