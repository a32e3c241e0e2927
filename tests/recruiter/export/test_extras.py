import io
import zipfile

import pytest
from django.urls import reverse
from django.utils import timezone

from recruiter.accounts import teams
from recruiter.applicants import replies
from recruiter.export.extras import CUT_OFF
from recruiter.models import Event, ManagerAnswer, log
from tests.recruiter.export.test_export import csv_rows, exported, xlsx_rows
from tests.support.built_facts import Said, applicant, person
from tests.support.masking import mask

ALL = ["jobs", "answers", "notes"]
EXTRA = ["Notes", "Managers’ answers", "Work history"]


@pytest.fixture
def ines(opening, recruiter, manager):
    text = "Ines Quillfeather\nPorter, Pine Hotel, 2016 - 2018\nChef, Harlow Inn, 2020 - Present"
    jobs = {
        "job-1": ("Porter", "Pine Hotel", "2016", "2018"),
        "job-2": ("Chef", "Harlow Inn", "2020", "Present"),
    }
    facts = [
        Said(f"job.{kind}", quote, key, flag="disagreement" * (quote == "Porter"))
        for key, quotes in jobs.items()
        for kind, quote in zip(("title", "employer", "start", "end"), quotes, strict=True)
    ]
    entries = {key: (quotes[0], quotes[-1]) for key, quotes in jobs.items()}
    application = applicant(opening, text, [Said("name", "Ines Quillfeather"), *facts], entries)
    teams.share(recruiter, [application], teams.managers(opening))
    application.notes.create(text="Quillfeather asks too much", written_by=recruiter)
    application.notes.create(text="=Free on Friday", for_managers=True, written_by=recruiter)
    replies.answer(manager, application, ManagerAnswer.PASS, "")
    replies.answer(manager, application, ManagerAnswer.INTERVIEW, "Ring Ines")
    return application


def test_every_spreadsheet_has_the_columns_that_are_asked_for_and_no_others(client, opening, ines):
    person(opening, "Ben Cole")
    today = timezone.localdate()
    usual = csv_rows(exported(client, opening, "csv"))
    assert not set(EXTRA) & set(usual[0])
    more = [
        [
            f"{today}, rosa: =Free on Friday\n"
            f"{today}, rosa (for recruiters only): Quillfeather asks too much",
            f"{today}, milo: Interview. Ring Ines",
            "Chef, Harlow Inn, 2020 to present\nPorter (unstable), Pine Hotel, 2016 to 2018",
        ],
        ["", "", "not found in the resume"],
    ]
    expected = [row | dict(zip(EXTRA, cells, strict=True)) for row, cells in zip(usual, more, strict=True)]
    assert csv_rows(exported(client, opening, "csv", include=ALL)) == expected
    assert xlsx_rows(exported(client, opening, "xlsx", include=ALL)) == expected
    originals = zipfile.ZipFile(io.BytesIO(exported(client, opening, "zip", include=ALL)))
    assert csv_rows(originals.read("applicants.csv")) == expected
    assert list(csv_rows(exported(client, opening, "csv", include="answers"))[0]) == [*usual[0], EXTRA[1]]
    assert Event.objects.filter(action=log.Action.EXPORTED).latest("pk").details["include"] == ["answers"]

    refused = client.get(reverse("export", args=[opening.pk, "csv"]), {"include": "note"})
    assert (refused.status_code, "notes, answers, jobs" in refused.text) == (400, True)


def test_they_hold_no_more_than_the_pages_show(client, opening, ines, manager):
    mask(opening)
    masked = exported(client, opening, "csv", include=ALL).decode()
    assert all(words in masked for words in ("asks too much", "Interview. Ring", "Harlow Inn"))
    assert not any(name in masked for name in ("Ines", "Quillfeather"))

    client.force_login(manager)
    (row,) = csv_rows(exported(client, opening, "csv", include=ALL))
    assert row["Notes"] == f"{timezone.localdate()}, rosa: =Free on Friday"


def test_notes_beyond_what_a_cell_holds_say_that_they_are_cut_off(client, opening, recruiter):
    person(opening, "Ben Cole").notes.create(text="🙂" * 20_000, written_by=recruiter)
    (row,) = xlsx_rows(exported(client, opening, "xlsx", include="notes"))
    assert row["Notes"].endswith(f"🙂{CUT_OFF}")
    assert len(row["Notes"].encode("utf-16-le")) // 2 <= 32_767
