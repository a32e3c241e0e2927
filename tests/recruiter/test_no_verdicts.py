"""No score, rank, match count, percentage or sort by fit: in the models, the pages or the exports."""

import re

import pytest
from django.apps import apps
from django.urls import reverse

from recruiter.models import Application, Stage
from recruiter.views.exports import FORMATS
from tests.support.applicants import add_column, apply, listed, page
from tests.support.downloads import unpacked

VERDICT = re.compile(
    r"\b(scor(e|es|ed|ing)|rank(s|ed|ing)?|rating|rated|grade|percent(age|ile)?|fit|match(es|ed|ing)?|relevance"
    r"|recommend\w*|suitab\w+|qualified|best|top (candidate|applicant)s?|meets|lacks?|verdict|confidence)\b"
    r"|\d ?%|[★☆👍👎🟢🟡🔴]",
    re.IGNORECASE,
)


def verdicts(text):
    # Names such as fit_score and matchCount are words too.
    return [each[0] for each in VERDICT.finditer(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", text))]


def said(document):
    """What a page shows or reads out."""
    return " ".join(document.xpath("//text() | //@title | //@aria-label | //@placeholder | //@alt"))


@pytest.fixture
def applicants(client, recruiter, opening):
    """The second to arrive has all that the columns ask for, and the others little or nothing."""
    client.force_login(recruiter)
    for skill in ("Python", "SQL", "Docker"):
        add_column(client, opening, "skill", skill)
    return [
        apply(opening, "Cleo Marsh", skills="SQL, Budgeting, Forecasting"),
        apply(opening, "Ben Cole", skills="Python, SQL, Docker", duty="Wrote Python and SQL in Docker."),
        apply(opening, "Ana Silva"),
    ]


@pytest.mark.parametrize("text", ["fit_score", "matchCount", "87 %", "Ranked first", "lacks SQL", "★★★"])
def test_the_check_knows_a_verdict_when_it_sees_one(text):
    assert verdicts(text)


def test_no_model_has_a_place_for_a_verdict():
    models = [model for model in apps.get_models() if model.__module__.startswith("recruiter.")]
    assert Application in models
    for model in models:
        fields = model._meta.get_fields()
        choices = [str(choice) for field in fields for choice in getattr(field, "choices", None) or ()]
        assert verdicts(" ".join([model.__name__, *(field.name for field in fields), *choices])) == []


def test_no_page_gives_a_verdict(client, opening, applicants):
    ben, ids = applicants[1], [each.pk for each in applicants]
    for document in [
        page(client, opening.get_absolute_url(), q="sql OR lorries"),
        page(client, "/search/", q="sql OR python"),
        page(client, reverse("compare", args=[opening.pk]), application=ids),
        page(client, reverse("evidence", args=[ben.pk]), column=opening.columns.first().pk),
        page(client, ben.uploads.get().get_absolute_url()),
    ]:
        assert "Ben Cole" in said(document)
        assert verdicts(said(document)) == []
        assert not document.cssselect("meter, table progress")


def test_a_row_has_no_total_and_no_order_depends_on_what_was_found(client, opening, applicants):
    for row in page(client, opening.get_absolute_url()).cssselect("tbody tr"):
        assert not re.search(r"\b\d{1,3}\b", " ".join(row.itertext()))
    for order in ("", "fit", "score", f"c{opening.columns.first().pk}"):
        assert listed(client, opening, order=order) == ["Cleo Marsh", "Ben Cole", "Ana Silva"]
    results = page(client, "/search/", q="python OR sql OR docker OR lorries")
    assert [each.text for each in results.cssselect("a.name")] == ["Ana Silva", "Ben Cole", "Cleo Marsh"]
    assert {each.stage for each in Application.objects.all()} == {Stage.NEW}


def text_in(download):
    """Of a workbook, only the parts that hold its cells' text."""
    return " ".join(
        data.decode()
        for name, data in unpacked(download)
        if name.endswith(("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"))
        or not name.endswith((".xml", ".rels"))
    )


@pytest.mark.parametrize("format", FORMATS)
def test_no_export_gives_a_verdict(client, opening, applicants, format):
    text = text_in(client.get(reverse("export", args=[opening.pk, format])).getvalue())
    assert "Ben Cole" in text
    assert verdicts(text) == []
