from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.claims import Claim, Kind, Section, Topic
from extraction.document import Span
from extraction.grounding.quotes import QuoteFinder
from extraction.pipeline import cross_check
from tests.support.scripted_readings import (
    RESUME,
    document_of,
    facts_of,
    model_run,
    model_runs,
    rules,
    span_of,
)


def found(text, quote):
    return [text[start:end] for start, end in QuoteFinder(text).find(quote)]


@pytest.mark.parametrize(
    ("text", "quote", "expected"),
    [
        ("Senior Data\nEngineer", "data engineer", ["Data\nEngineer"]),
        ("Site Relia-\nbility", "Site Reliability", ["Site Relia-\nbility"]),
        ("St Mary’s, Straße", "St Mary's, STRASSE", ["St Mary’s, Straße"]),
        ("東京大学を卒業", "東京大学", ["東京大学"]),
        ("使用Python开发", "Python", ["Python"]),
        ("C++, C#, C, Objective-C", "C", ["C"]),
        ("C/C++", "C++", ["C++"]),
        ("Python/Django. Python", "Python", ["Python", "Python"]),
        ("2019-2021", "2021", ["2021"]),
        ("JavaScript", "Java", []),
        ("Node.js", "Node", []),
        ("R&D and r", "R", []),
        ("Go-to-market, on the go", "Go", []),
        ("Led a team", "Led a team of 50", []),
        ("ID 120195", "2019", []),
        ("Café", "Cafe", []),
        ("a - b", " - ", []),
    ],
)
def test_a_quote_is_found_whole_or_not_at_all(text, quote, expected):
    assert found(text, quote) == expected


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(), st.text(st.characters(categories=["Lu", "Ll", "Lo", "Nd"]), min_size=3), st.text())
def test_a_planted_quote_is_found_at_its_offsets(before, quote, after):
    start = len(before) + 2
    assert Span(start, start + len(quote)) in QuoteFinder(f"{before}, {quote}, {after}").find(quote)


def test_near_misses_in_a_long_text_are_all_discarded():
    document = document_of("\n".join(f"Kỹ sư phần mềm tại Hà Nội, nhóm {n}" for n in range(400)))
    claims = [("award", f"Kỹ sư phần mềm tại Hà Nam, nhóm {n}") for n in range(100)]
    checked = cross_check(document, [model_run(1, (), claims)])
    assert (checked.facts, [discard.code for discard in checked.discards]) == ((), ["not-found"] * 100)


@pytest.mark.parametrize(
    ("dates", "start", "end", "values"),
    [
        ("June 2019 - May 2021", "2019", "2021", ["2019-06", "2021-05"]),
        ("June 2019 - May 2021", "June 2019 - May 2021", "June 2019 - May 2021", ["2019-06", "2021-05"]),
        ("Jun - Aug 2019", "Jun", "Aug 2019", ["2019-06", "2019-08"]),
        ("2019", "2019", "2019", ["2019"]),
        ("2019", "January 2019", "Present", []),
    ],
)
def test_a_models_date_has_the_precision_that_was_written(dates, start, end, values):
    job = {"job.employer": "Tern Ltd", "job.start": start, "job.end": end}
    checked = cross_check(document_of(f"Tern Ltd\t{dates}"), [model_run(1, [job])])
    assert [fact.value for kind in ("job.start", "job.end") for fact in facts_of(checked, kind)] == values


@pytest.mark.parametrize(
    "run",
    [
        model_run(1, [{"job.title": "Led a team"}]),
        model_run(1, [{"job.start": "Harlow Freight"}]),
        model_run(1, (), [("language", "JavaScript")]),
        model_run(1, (), [("skill", "Kubernetes")]),
        model_run(1, (), [("certification", "pipelines")]),
    ],
)
def test_real_words_in_a_role_that_they_do_not_play_are_discarded(run):
    checked = cross_check(RESUME, [rules(()), run])
    assert (checked.facts, [discard.code for discard in checked.discards]) == ((), ["wrong-role"])


def test_a_referees_job_is_not_the_applicants():
    document = document_of("References\nA. Tutor\nHead Chef, Tern Ltd")
    reading = rules((), sections=(Section(Topic.REFERENCES, Span(0, len(document.text))),))
    assert cross_check(document, [reading, *model_runs([{"job.title": "Head Chef"}])]).facts == ()


def test_a_section_inside_another_has_its_own_topic():
    document = document_of("Cook at Tern Ltd\nPastry\nand more of the job")
    sections = (
        Section(Topic.JOBS, Span(0, len(document.text))),
        Section(Topic.SKILLS, document.lines[1].span),
    )
    readings = [rules((), sections=sections), model_run(1, (), [("skill", "Pastry")])]
    assert [fact.value for fact in cross_check(document, readings).facts] == ["Pastry"]


def test_a_listed_skill_is_found_in_the_list_though_prose_names_it_first():
    run = model_run(1, (), [("skill", "Python")])
    (fact,) = cross_check(RESUME, [rules(()), run]).facts
    assert fact.span == span_of("Python", after="Skills")


def test_a_repeated_title_is_found_beside_its_own_employer():
    document = document_of("Cook\nTern Ltd\n- Soups\n- Stews\nCook\nWren Inn\n- Pies")
    jobs = [{"job.title": "Cook", "job.employer": name} for name in ("Wren Inn", "Tern Ltd")]
    titles = facts_of(cross_check(document, model_runs(jobs)), "job.title")
    assert [(fact.entry, document.line_index(fact.span.start)) for fact in titles] == [
        ("job-1", 0),
        ("job-2", 4),
    ]


def test_a_span_outside_the_text_is_discarded():
    reading = replace(rules(()), claims=(Claim(Kind.SKILL, "SQL", span=Span(9000, 9003)),))
    assert [discard.code for discard in cross_check(RESUME, [reading]).discards] == ["not-found"]
