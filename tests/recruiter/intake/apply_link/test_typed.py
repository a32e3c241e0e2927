"""What applicants type, in every place that an applicant goes."""

import csv
import io
import json
import zipfile

import pytest
from django.urls import reverse

from recruiter.applicants import merging, people, separating
from recruiter.models import Column, Fact, Resume
from recruiter.privacy import erasing, retention
from recruiter.service import backups
from tests.support.applicants import add_column, apply, findings, listed, page, resume_text, searched, texts
from tests.support.apply_link import NOTICE, apply_by_link, send_form
from tests.support.masking import mask
from tests.support.steps import answer_columns
from tests.support.traces import let_days_pass, stored, sweep_until_idle, tables_with

NAME, EMAIL = "Nessa Quillfeather", "nq.private@example.net"
HERS = resume_text("Ines Lind")


@pytest.fixture
def nessa(link, opening, client, recruiter):
    """She types another name and address than her resume has."""
    client.force_login(recruiter)
    return apply_by_link(opening, NAME, EMAIL, HERS)


def exported(client, opening, format):
    return client.get(reverse("export", args=[opening.pk, format])).getvalue()


def test_it_names_them_and_is_no_fact(client, opening, nessa):
    apply_by_link(opening, "Tomas Nair", "Tomas.Nair@example.org")
    grid, resume = page(client, opening.get_absolute_url()), page(client, nessa.get_absolute_url())
    assert sorted(texts(grid, "a.name")) == [NAME, "Tomas Nair"]
    assert texts(grid, ".as-typed") == ["as typed"] * 2
    assert (texts(resume, "h1"), texts(resume, "#typed dd")) == ([NAME], [NAME, EMAIL])
    assert "version 1 of the privacy notice" in texts(resume, "#typed")[0]
    assert "Ines Lind" in texts(resume, ".group.contact")[0]
    assert not Fact.objects.filter(value__in=[NAME, EMAIL]).exists()

    sheet = csv.DictReader(io.StringIO(exported(client, opening, "csv").decode("utf-8-sig")))
    assert {row["Applicant"]: row["Email"] for row in sheet} == {
        f"{NAME} (as typed)": f"ines.lind@example.org\n{EMAIL} (as typed)",
        "Tomas Nair": "tomas.nair@example.org",
    }
    originals = zipfile.ZipFile(io.BytesIO(exported(client, opening, "zip")))
    assert originals.read(f"{nessa.pk} {NAME}.txt") == HERS


def test_markup_and_formulas_stay_text(client, link, opening, recruiter):
    name = "=SUM(A1) <i>Ann</i>"
    received = send_form(link, name, "=1+1@example.org").text
    client.force_login(recruiter)
    resume = client.get(opening.applications.get().get_absolute_url()).text
    assert all("&lt;i&gt;Ann" in each and "<i>Ann" not in each for each in (received, resume))
    assert listed(client, opening) == [name]
    (row,) = csv.DictReader(io.StringIO(exported(client, opening, "csv").decode("utf-8-sig")))
    assert (row["Applicant"][:2], row["Email"][:2]) == ("'=", "'=")


def test_search_finds_it_and_no_column_does(client, opening, nessa):
    for query in ("quillfeather", "name:nessa", "quill*", EMAIL, "lorries NOT quillfeather"):
        assert searched(client, query) == [NAME], query
    assert "address that they typed" in client.get("/search/", {"q": "quillfeather"}).text
    assert add_column(client, opening, Column.Kind.SKILL, "Quillfeather") == ""
    answer_columns()
    assert findings(client, opening.columns.get()) == ["absent"]


def test_masked_review_covers_it(client, opening, nessa):
    apply_by_link(opening, "Tomas Nair", EMAIL)
    mask(opening)
    pages = [opening.get_absolute_url(), nessa.get_absolute_url(), f"/openings/{opening.pk}/merges/"]
    shown = "".join(client.get(each).text for each in pages) + exported(client, opening, "csv").decode()
    assert "as typed into the apply form and not checked" in shown
    assert ("Quillfeather" in shown, EMAIL in shown) == (False, False)
    assert (searched(client, "quillfeather"), len(searched(client, "lorries"))) == ([], 2)


def test_someone_elses_address_or_file_joins_nothing_until_a_recruiter_merges(
    client, link, opening, recruiter
):
    ines = apply(opening, "Ines Lind")
    by_address = apply_by_link(opening, "Mal Stranger", "INES.LIND@example.org")
    by_file = apply_by_link(opening, "Eve Copier", "eve@example.org", HERS)
    client.force_login(recruiter)
    assert sorted(listed(client, opening)) == ["Eve Copier", "Ines Lind", "Mal Stranger"]
    assert ines.person.resumes.count() == ines.uploads.count() == 1
    why = {
        each.second: each.reasons
        for each in people.suggestions(recruiter, opening.applications.filter(pk=ines.pk))
    }
    assert why[by_address.person_id] == [
        "Same email, as typed into the apply form and not checked: ines.lind@example.org"
    ]
    assert "The very same file" in why[by_file.person_id]

    merged = merging.merge(
        recruiter, ines.person_id, by_address.person_id, {"name": str(by_address.person_id)}
    )
    assert (merged.name, merged.name_is_typed) == ("Mal Stranger", True)
    separating.separate(recruiter, [Resume.objects.get(submission__name="Mal Stranger").pk])
    assert sorted(listed(client, opening)) == ["Eve Copier", "Ines Lind", "Mal Stranger"]

    erasing.erase(recruiter, [by_file.person_id])
    sweep_until_idle()
    assert client.get(reverse("original", args=[ines.uploads.get().pk])).getvalue() == HERS


def test_an_access_request_has_it_with_the_notice(client, nessa):
    bundle = zipfile.ZipFile(io.BytesIO(client.get(reverse("bundle", args=[nessa.pk])).getvalue()))
    (file,) = json.loads(bundle.read("data.json"))["files"]
    assert file["typed"] == {"name": NAME, "email": EMAIL, "privacy_notice": {"version": 1, "text": NOTICE}}
    assert bundle.read(file["original"]) == HERS
    assert all(each in bundle.read("index.html").decode() for each in (EMAIL, NOTICE))


def test_erasure_takes_it_out_of_other_peoples_notes_too(opening, recruiter, nessa):
    other = apply(opening, "Tomas Nair")
    note = other.notes.create(text=f"Referred by {NAME}, {EMAIL}.", written_by=recruiter)
    again = apply_by_link(opening, NAME, "other@example.net", b"Skills\nSQL")
    assert erasing.alike(recruiter, [nessa.person_id]) == {again.person_id: "The same name"}

    erasing.erase(recruiter, [nessa.person_id, again.person_id])
    sweep_until_idle()
    note.refresh_from_db()
    assert note.text == "Referred by [erased], [erased]."
    assert (tables_with("quillfeather"), tables_with("nq.private"), len(stored())) == (set(), set(), 1)


def test_it_expires_with_the_application(opening, admin, nessa):
    retention.change(admin, opening, days=30, legal_hold=False)
    let_days_pass(opening, 31)
    assert tables_with("nq.private")
    sweep_until_idle()
    assert (tables_with("quillfeather"), tables_with("nq.private"), stored()) == (set(), set(), set())


@pytest.mark.django_db(transaction=True)
def test_a_backup_has_it_and_the_file_but_no_count_of_browsers(link, opening, tmp_path):
    send_form(link, NAME, EMAIL, HERS, REMOTE_ADDR="93.184.216.34")
    assert backups.back_up(tmp_path / "backup.zip").missing == []
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert archive.read(backups.FILES + Resume.objects.get().original_path) == HERS
        archive.extract(backups.DUMP, tmp_path)
    backups.dumps.write_script(tmp_path / backups.DUMP, tmp_path / "script")
    script = (tmp_path / "script").read_text()
    assert all(each in script for each in (EMAIL, NOTICE, opening.apply_token))
    assert opening.form_posts.get().network not in script
