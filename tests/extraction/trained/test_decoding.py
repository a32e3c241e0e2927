import numpy as np
import pytest

from extraction.claims import Kind, Section, Topic
from extraction.document import Span
from extraction.trained.dates import whole_dates
from extraction.trained.entries import find_entries
from extraction.trained.spans import Candidate, candidates, without_overlaps
from extraction.trained.tags import TAGS, Opening, Part, tag
from extraction.trained.tokens import hide_name, tokenise
from tests.support.scripted_readings import document_of, span_of


def found(document, kind, quote, likelihood=0.9, first=0):
    span = span_of(quote, document=document)
    return Candidate(likelihood, Kind(kind), span, span, first)


def test_tokens_hide_addresses_and_every_repeat_of_the_name():
    document = document_of(
        "Ana Reis\nana.reis@example.org, www.reis.example/cv.\nC++ 東京 2019\nANA REIS, page 2"
    )
    lines = hide_name(tokenise(document), span_of("Ana Reis", document=document))
    assert [[token.text for token in line.tokens] for line in lines] == [
        ["<name>"],
        ["<email>", ",", "<address>", "."],
        ["C", "+", "+", "東", "京", "2019"],
        ["<name>", ",", "page", "2"],
    ]


def test_a_span_is_as_likely_as_its_weakest_tag_and_the_likeliest_cut_wins():
    document = document_of("Head Chef York")
    tags = np.zeros((3, TAGS), np.float32)
    for token, part, chance in [(0, "FIRST", 0.9), (1, "LAST", 0.7), (1, "INSIDE", 0.3), (2, "LAST", 0.25)]:
        tags[token, tag(Kind.JOB_TITLE, Part[part])] = chance
    spans = list(candidates(tokenise(document)[0].tokens, tags))
    assert [(document.quote(one.span), one.likelihood) for one in spans] == [
        ("Head Chef", 0.7),
        ("Head Chef York", 0.25),
    ]
    assert without_overlaps(spans) == spans[:1]


@pytest.mark.parametrize(
    ("text", "marked", "quote", "kind"),
    [
        ("May, 2001", "2001", "May, 2001", "job.start"),
        ("Jun - Aug 2019", "Jun", "Jun - Aug 2019", "job.start"),
        ("Jun - Aug 2019", "Aug 2019", "Aug 2019", "job.end"),
        ("2011\t4", "2011\t4", "2011\t4", "job.start"),
    ],
)
def test_a_date_is_quoted_whole(text, marked, quote, kind):
    document = document_of(text)
    (date,) = whole_dates(document, [found(document, "job.start", marked)])
    assert (document.quote(date.quote), date.kind) == (quote, kind)


def test_fields_form_entries_and_a_role_shares_the_employer_above():
    document = document_of("Tern Ltd\nChef\nCook\nAsh College\tBA\t2010")
    fields = [
        ("job.employer", "Tern Ltd", Opening.NEW_ENTRY),
        ("job.title", "Chef", Opening.SAME_ENTRY),
        ("job.title", "Cook", Opening.NEW_ROLE),
        ("education.institution", "Ash College", Opening.NEW_ENTRY),
        ("job.start", "2010", Opening.SAME_ENTRY),
    ]
    marked = [
        found(document, kind, quote, first=at)._replace(alone=True)
        for at, (kind, quote, _) in enumerate(fields)
    ]
    openings = np.eye(len(Opening), dtype=np.float32)[[opening for _, _, opening in fields]]
    sections = [Section(Topic.JOBS, Span(0, len(document.text)))]
    assert {
        entry.key: {one.kind: document.quote(one.quote) for one in own}
        for entry, own in find_entries(document, marked, openings, sections)
    } == {
        "job-1": {"job.employer": "Tern Ltd", "job.title": "Chef"},
        "job-2": {"job.employer": "Tern Ltd", "job.title": "Cook"},
        "education-1": {"education.institution": "Ash College", "education.end": "2010"},
    }


@pytest.mark.parametrize(
    ("second", "count"),
    [("2018\tAsh College left", 1), ("2018\tElm College left", 2), ("2010\tAsh College left", 2)],
)
def test_a_school_that_is_named_again_with_a_later_date_is_one_entry(second, count):
    document = document_of(f"2014\tAsh College entered\n{second}")
    marked = []
    for date, school in (document.lines[:2], document.lines[2:]):
        name = Span(school.start, school.start + len("Ash College"))
        marked += [
            Candidate(0.9, Kind.JOB_END, date.span, date.span, Opening.NEW_ENTRY, alone=True),
            Candidate(0.9, Kind.EDUCATION_INSTITUTION, name, name, Opening.SAME_ENTRY),
        ]
    sections = [Section(Topic.EDUCATION, Span(0, len(document.text)))]
    entries = list(find_entries(document, marked, np.eye(len(Opening), dtype=np.float32), sections))
    assert len(entries) == count
    assert ("education.start" in {one.kind for one in entries[0][1]}) == (count == 1)
