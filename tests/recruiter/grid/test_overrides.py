import csv
import io

import lxml.html
import pytest
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.intake import receiving
from recruiter.models import Application, Cell, Event
from tests.support.applicants import apply, ask, counts, findings, listed, page, shown_cells
from tests.support.steps import HTMX, answer_columns, work_off

WAGES = "Everyone had their money on Fridays."


@pytest.fixture
def ana(opening):
    return apply(opening, "Ana Silva", duty=WAGES)


@pytest.fixture
def column(client, opening, ana):
    apply(opening, "Ben Cole", duty="Ran the payroll.")
    return ask(client, opening, "Has run payroll")


def answer(client, application, column, stated, passage=""):
    """Returns a function that presses its Undo."""
    address = reverse("answer", args=[application.pk, column.pk])
    response = client.post(address, {"stated": stated, "passage": passage}, headers=HTMX)
    (undo,) = lxml.html.fromstring(response.text).cssselect("[data-undo]")
    return lambda: client.post(undo.get("hx-post"), {"answer": undo.get("value")}, headers=HTMX)


def test_an_answer_on_a_passage_counts_everywhere_and_outlives_a_new_reading(
    client, opening, recruiter, manager, ana, column
):
    panel = page(client, reverse("evidence", args=[ana.pk]), column=column.pk)
    (passage,) = [each.get("value") for each in panel.cssselect("option") if each.text == WAGES]
    answer(client, ana, column, "yes", passage)
    assert counts(client, column) == [2, 0, 0, 0]

    receiving.extract_again([ana.uploads.get().resume_id])
    work_off()
    answer_columns()
    assert Cell.objects.get(application=ana).finding == "absent"
    assert listed(client, opening, **{f"c{column.pk}": "found"}) == ["Ana Silva", "Ben Cole"]
    sheet = client.get(reverse("export", args=[opening.pk, "csv"])).getvalue().decode("utf-8-sig")
    finding, quote, where = list(csv.reader(io.StringIO(sheet)))[1][-3:]
    assert (finding, quote) == ("found", WAGES)
    assert where.startswith("Stated, says rosa")
    assert Event.objects.get(action="decision.answer").user == recruiter

    teams.share(recruiter, Application.objects.all(), teams.managers(opening))
    client.force_login(manager)
    assert WAGES in shown_cells(client, column)[0][1]
    assert client.post(reverse("answer", args=[ana.pk, column.pk]), {"stated": "no"}).status_code == 403


def test_undoing_goes_back_one_answer_and_never_past_a_later_one(client, ana, column):
    undo_first, undo_second = answer(client, ana, column, "yes"), answer(client, ana, column, "no")
    assert "undone or replaced already" in undo_first().text
    undo_second()
    assert findings(client, column) == ["found", "found"]
    undo_first()
    assert shown_cells(client, column)[0] == ("absent", "Not found in the resume")
    assert counts(client, column) == [1, 0, 1, 0]


def test_a_passage_must_be_in_the_applicants_own_current_text(client, ana, column):
    address = reverse("answer", args=[ana.pk, column.pk])
    own, other = (each.uploads.get().resume.extraction_id for each in Application.objects.order_by("pk"))
    assert (
        "read again" in client.post(address, {"stated": "yes", "passage": f"{other}-0-9"}, headers=HTMX).text
    )
    for passage in (f"{own}-0-99999", f"{own}-9-9", "words"):
        assert client.post(address, {"stated": "yes", "passage": passage}).status_code == 400
    assert not ana.overrides.exists()


@pytest.mark.parametrize(("kept", "finding"), [({"keep_answers": "on"}, "found"), ({}, "absent")])
def test_whoever_rewords_a_column_says_whether_answers_still_hold(
    client, opening, ana, column, kept, finding
):
    answer(client, ana, column, "yes")
    edit = reverse("edit-column", args=[opening.pk, column.pk])
    assert "for 1 applicant" in page(client, edit).text_content()
    client.post(edit, {"kind": "question", "text": "Has baked bread", **kept})
    answer_columns()
    assert findings(client, opening.columns.get()) == [finding, "absent"]
    assert counts(client, opening.columns.get())[0] == (finding == "found")
