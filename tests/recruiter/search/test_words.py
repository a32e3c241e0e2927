"""Words are found as people write them."""

import pytest

from extraction.skills import built_in
from recruiter.indexing.fields import Field
from recruiter.search.files import files_of
from recruiter.search.query import Query
from recruiter.search.quotes import all_quotes
from recruiter.search.syntax import parse, parse_names
from tests.support.applicants import apply, searched


def quotes(applicant, query):
    files = files_of([applicant.pk])[applicant.pk]
    return [each.excerpt(30, 30) for each in all_quotes(Query(parse(query), built_in()), files)]


def test_a_word_is_found_however_it_is_broken_joined_or_cased(client, opening):
    duty = "Sent J.Wang the customer-\nfacing submis-\nsions for review, made in excel and in bold WORD."
    applicant = apply(
        opening, "Dan O'Neill", duty=duty, degree="M. Sc. Physics", skills="Filing, Drivers license"
    )
    highlighted = {
        "submissions": "submissions",
        '"submissions for review"': "submissions for review",
        "facing": "facing",
        "wang": "Wang",
        "oneill": "O'Neill",
        "O'Neill": "O'Neill",
        "msc": "M. Sc",
        "degree:master": "M. Sc. Physics",
        '"driver\'s license"': "Drivers license",
        '"Microsoft Excel"': "in excel",
        '"Microsoft Word"': "WORD",
    }

    for query, words in highlighted.items():
        assert len(searched(client, query)) == 1, query
        assert [each.quote for each in quotes(applicant, query)][:1] == [words], query
    assert "submissions for review" in str(quotes(applicant, "review")[0])


def test_a_letter_or_an_abbreviation_is_not_taken_for_a_skill_or_a_degree(opening):
    other = apply(
        opening,
        "Ben Cole",
        city="Boston, MA",
        duty="Worked as a Scrum Master, and known to excel at it.",
        skills="Class C license, Objective -c, Go-to-market strategy, MS Access",
    )
    real = apply(opening, "Ana Silva", degree="MA History", skills="Embedded C, go, Excel")

    for query in ("skill:C", "skill:Go", "degree:master", 'skill:"Microsoft Excel"'):
        assert (query, quotes(other, query)) == (query, [])
        assert quotes(real, query)


@pytest.mark.parametrize(
    ("field", "typed", "read"),
    [
        (Field.SKILL, "Python or Java", "skill:Python OR skill:Java"),
        (Field.SKILL, "Python, Java, or Go,", "skill:Python OR skill:Java OR skill:Go"),
        (Field.TITLE, '"Director, Sales" OR Owner', 'title:"Director, Sales" OR title:Owner'),
        (Field.LOCATION, "Portland, OR or Leeds", 'location:"Portland, OR" OR location:Leeds'),
    ],
)
def test_or_and_commas_in_a_column_mean_either(field, typed, read):
    assert str(parse_names(field, typed)) == read
