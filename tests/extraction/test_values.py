from dataclasses import replace

import pytest

from extraction.claims import Kind
from extraction.document import Link, Span
from extraction.values import comparable, value_at, value_of
from tests.support.scripted_readings import document_of


@pytest.mark.parametrize(
    ("kind", "quote", "value"),
    [
        ("job.title", " Data\nEngineer\tII", "Data Engineer II"),
        ("job.title", "Full-\nStack Developer", "Full-Stack Developer"),
        ("job.employer", "株式会社サン\nプル", "株式会社サンプル"),
        ("name", "山田 太郎", "山田 太郎"),
        ("email", "maren@\nexample.org", "maren@example.org"),
        ("link", "example.org:8080/a\nb", "example.org:8080/ab"),
        ("link", "java\nscript:alert(1)", None),
        ("job.start", "June\n2019", "2019-06"),
        ("job.end", "Harlow", None),
        ("skill", " • ", None),
    ],
)
def test_a_value_follows_from_its_quote(kind, quote, value):
    assert value_of(Kind(kind), quote) == value


@pytest.mark.parametrize(
    ("kind", "text", "target", "value"),
    [
        ("link", "Portfolio", "https://example.org/m", "https://example.org/m"),
        ("link", "example.org", "javascript:alert(1)", "example.org"),
        ("link", "Portfolio", "javascript:alert(1)", None),
        ("email", "Write to me", "mailto:m%2Bcv@example.org?subject=Hi", "m+cv@example.org"),
        ("email", "new@example.org", "mailto:old@example.org", "new@example.org"),
        ("job.employer", "Tern Ltd", "https://example.org", "Tern Ltd"),
    ],
)
def test_linked_text_has_its_target_as_its_value_where_that_is_safe(kind, text, target, value):
    span = Span(0, len(text))
    document = replace(document_of(text), links=(Link(span, target),))
    assert value_at(document, Kind(kind), span) == value


def test_values_are_the_same_despite_punctuation_but_c_is_not_c_sharp():
    assert comparable(Kind.JOB_EMPLOYER, "Tern, Ltd.") == comparable(Kind.JOB_EMPLOYER, "TERN LTD")
    assert comparable(Kind.LINK, "https://www.example.org/") == comparable(Kind.LINK, "example.org")
    assert len({comparable(Kind.SKILL, name) for name in ("C", "C#", "C++")}) == 3
