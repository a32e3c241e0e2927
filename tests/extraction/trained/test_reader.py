"""The shipped networks on small resumes: a guard against a fall. docs/accuracy.md has the measurements."""

from dataclasses import replace

import pytest

from extraction.claims import Reader, Topic
from extraction.nlp.reader import read_with_spacy
from extraction.pipeline import cross_check, extract, run_readers
from extraction.reading.formats import read_document
from extraction.samples.generate import generate, render
from extraction.samples.invent import invent
from extraction.sections import Sections
from extraction.trained import WEIGHTS
from extraction.trained.reader import shipped_reader
from tests.support.pages import entries, facts_of, one_column, values

RESUME = """
!Ines Carvalho
Porto, Portugal | ines@example.org | +351 912 345 678
#Experience
*Quayside Logistics, Porto
Shift Manager\tMarch 2020 - Present
Planned the night shift for forty people.
Forklift Operator\tJun - Nov 2016
Loaded lorries.
#Education
*Diploma in Logistics\tMay, 2015
Douro Technical College
#Skills
Stock control, Route planning and Excel
#Languages
Portuguese (native), English (fluent)
#Certifications
First Aid at Work, Red Cross, 2022
"""


def trained_facts(data):
    document = read_document(data)
    return cross_check(document, [shipped_reader().read(document)]).facts


def test_it_reads_a_resume_without_the_rules():
    facts = trained_facts(one_column(RESUME))
    assert entries(facts, "job") == [
        ("Quayside Logistics", "Shift Manager", "2020-03", "present"),
        ("Quayside Logistics", "Forklift Operator", "2016-06", "2016-11"),
    ]
    assert entries(facts, "education") == [
        ("Douro Technical College", "Diploma in Logistics", None, "2015-05")
    ]
    assert {
        kind: values(facts, kind) for kind in ("name", "location", "skill", "language", "certification")
    } == {
        "name": ["Ines Carvalho"],
        "location": ["Porto, Portugal"],
        "skill": ["Stock control", "Route planning", "Excel"],
        "language": ["Portuguese", "English"],
        "certification": ["First Aid at Work"],
    }


def test_it_gives_sections_without_their_headings():
    document = read_document(one_column(RESUME))
    sections = Sections([shipped_reader().read(document)])
    topics = [
        sections.topic_at(document.text.index(word)) for word in ("Experience", "Loaded", "Douro", "Excel")
    ]
    assert topics == [None, Topic.JOBS, Topic.EDUCATION, Topic.SKILLS]


@pytest.mark.parametrize("left_out", [Reader.RULES, Reader.TRAINED])
def test_with_either_family_switched_off_nothing_is_verified(left_out):
    for data in (one_column(RESUME), *(generate(seed).data for seed in range(2))):
        document = read_document(data)
        readings = run_readers(document)
        verified = {fact.kind for fact in cross_check(document, readings).facts if fact.state == "verified"}
        assert verified >= {"job.title", "education.institution", "email"}
        alone = cross_check(document, [reading for reading in readings if reading.reader is not left_out])
        assert {fact.state for fact in alone.facts} == {"unstable"}


@pytest.mark.parametrize("seed", range(4))
def test_changing_the_name_changes_not_even_the_likelihood_of_another_fact(seed):
    def others(name):
        person = replace(invent(seed), name=name, email=f"{name.split()[0].lower()}@example.org")
        reading = shipped_reader().read(read_document(render(person, seed, producer="docx").data))
        assert [claim.quote.lower() for claim in reading.claims if claim.kind == "name"] == [name.lower()]
        return [
            (c.kind, c.entry, c.quote, c.likelihood)
            for c in reading.claims
            if c.kind not in ("name", "email")
        ]

    first, *rest = map(others, ["Emily Walsh", "Oluwaseun Adeyemi", "Lakshmi Devi Venkataraman", "Wei Li"])
    assert rest == [first] * 3


def test_the_same_file_gives_the_same_facts_whatever_was_read_between():
    first = extract(one_column(RESUME))
    extract(generate(1, language="de").data)
    assert extract(one_column(RESUME)) == first


@pytest.mark.parametrize(
    "top", ["SENIOR ACCOUNTANT\nSummary\nEnergetic", "Motivated Line Cook", "Curriculum Vitae"]
)
def test_a_resume_with_no_name_is_given_none(top):
    facts = facts_of(f"{top}\nExperience\nLine Cook, Harbour Grill, 2019 - 2023\nSkills\nGrilling, Baking")
    assert values(facts, "name") == []
    assert values(facts, "job.employer") == ["Harbour Grill"]


@pytest.mark.parametrize("text", ["x", "-", "Experience", "2019 - 2020", "word, " * 12_000, "日本" * 5000])
def test_any_text_gives_claims_that_quote_it(text):
    document = read_document(f"Note\n{text}".encode())
    _, reading = read_with_spacy(document)
    assert reading.reader is Reader.TRAINED
    assert all(
        claim.quote == document.quote(claim.span) != "" for claim in (*reading.claims, *reading.guesses)
    )


def test_the_weights_stay_under_30_megabytes():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 30_000_000
