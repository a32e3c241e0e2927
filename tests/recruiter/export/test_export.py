import csv
import io
import json
import zipfile
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from extraction.samples.generate import generate
from recruiter.accounts import teams
from recruiter.models import Application, Person, Upload
from tests.support.applicants import add_column, apply, apply_with
from tests.support.files import resume_pdf

# From the package @jsonresume/schema 1.3.1.
SCHEMA = json.loads((Path(__file__).parent / "json_resume/schema.json").read_text())


def exported(client, opening, format, **query):
    response = client.get(reverse("export", args=[opening.pk, format]), query)
    assert response["Content-Disposition"].startswith("attachment")
    return response.getvalue()


def csv_rows(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def xlsx_rows(data):
    headings, *lines = openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows()
    assert {cell.data_type for line in lines for cell in line} == {"s"}
    return [
        {heading.value: cell.value for heading, cell in zip(headings, line, strict=True)} for line in lines
    ]


spreadsheets = pytest.mark.parametrize(("format", "read"), [("csv", csv_rows), ("xlsx", xlsx_rows)])


@spreadsheets
def test_a_spreadsheet_has_the_filters_rows_with_quotes_and_marks_doubt(
    client, opening, disputed, settings, format, read
):
    settings.ENDPOINT = None
    apply(opening, "Zoë Müller", duty='Built "live" reports, in SQL.')
    apply(opening, "Ben Cole")
    add_column(client, opening, "skill", "SQL")
    add_column(client, opening, "title", "Logistics Manager")
    maren, zoe = read(exported(client, opening, format, **{f"c{opening.columns.first().pk}": "found"}))
    assert [zoe[each] for each in ("Skill: SQL", "Skill: SQL (quote)", "Skill: SQL (where)")] == [
        "found",
        'Built "live" reports, in SQL.',
        "used at Harlow Freight Ltd, Mar 2020 to present",
    ]
    assert zoe["Applicant"].startswith("Zoë Müller")
    assert maren["Job title: Logistics Manager"] == "needs a look"
    assert maren["Job title: Logistics Manager (quote)"] in (
        "Logistics Manager (unstable)",
        "Logistics Manager (another reading)",
    )
    assert "(unstable)" in maren["Latest role"]


@spreadsheets
def test_text_that_looks_like_a_formula_stays_text(client, opening, resume, format, read):
    apply_with(opening, resume_pdf(password="x"), "=SUM(1,2).pdf")
    apply_with(opening, resume_pdf(password="y"), "@home.pdf")
    marked = apply_with(opening, resume_pdf(password="z"))
    Person.objects.filter(pk=marked.person_id).update(name="<r>a & b</r>")
    maren, *others = read(exported(client, opening, format))
    guard = "'" if format == "csv" else ""
    assert maren["Phone"] == f"{guard}+44 20 7946 0958"
    assert [row["Applicant"].strip() for row in others] == [
        f"{guard}=SUM(1,2).pdf",
        f"{guard}@home.pdf",
        "<r>a & b</r>",
    ]


def test_the_originals_are_named_as_the_rows_say(client, opening):
    sent = {"a.pdf": resume_pdf("Zoë Müller"), "b.pdf.exe": resume_pdf("Zoë Müller", hidden="x")}
    sent |= {"c.pdf": resume_pdf("Zoë Müller", hidden="y"), "a:b?.pdf": resume_pdf(password="x")}
    first, twin, second_file, locked = (apply_with(opening, data, name) for name, data in sent.items())
    Upload.objects.filter(application=second_file).update(application=first)
    second_file.delete()
    archive = zipfile.ZipFile(io.BytesIO(exported(client, opening, "zip")))
    names = [name for row in csv_rows(archive.read("applicants.csv")) for name in row["Files"].split("\n")]
    assert {name: archive.read(name) for name in names} == {
        f"{first.pk} Zoë Müller.pdf": sent["a.pdf"],
        f"{first.pk} Zoë Müller (2).pdf": sent["c.pdf"],
        f"{twin.pk} Zoë Müller.pdf": sent["b.pdf.exe"],
        f"{locked.pk} a b.pdf": sent["a:b?.pdf"],
    }
    assert archive.namelist() == [*names, "applicants.csv"]


def test_a_file_that_cannot_be_exported_is_named_with_the_reason(client, opening, resume):
    apply_with(opening, resume_pdf(password="x"), "locked.pdf")
    default_storage.delete(resume.original_path)
    for format, reason in [
        ("zip", "Okafor.pdf: The stored file is missing"),
        ("json", "locked.pdf: The PDF is"),
    ]:
        archive = zipfile.ZipFile(io.BytesIO(exported(client, opening, format)))
        assert reason in archive.read("left out.txt").decode()


def test_json_resumes_are_valid_and_every_value_has_its_evidence(client, opening, disputed, settings):
    settings.ENDPOINT = None
    for seed, language in enumerate(["en", "en", "ru", "ja", "de"]):
        apply_with(opening, generate(seed, language=language).data, "cv.pdf")
    archive = zipfile.ZipFile(io.BytesIO(exported(client, opening, "json")))
    stems = [name.removesuffix(".evidence.json") for name in archive.namelist() if ".evidence" in name]
    assert len(stems) == 6
    checker = jsonschema.FormatChecker(["email", "uri", "date"])
    for stem in stems:
        resume, evidence = (json.loads(archive.read(stem + end)) for end in (".json", ".evidence.json"))
        jsonschema.validate(resume, SCHEMA, format_checker=checker)
        facts = evidence["facts"]
        assert all(evidence["text"][fact["start"] : fact["end"]] == fact["quote"] for fact in facts)
        values = {key: value for key, value in resume.items() if key not in ("$schema", "meta")}
        assert set(pointers(values)) == {fact["pointer"] for fact in facts} - {None}

    maren = json.loads(archive.read(f"{stems[0]}.json"))
    assert maren["work"][0] == {
        "position": disputed.value,
        "name": "Harlow Freight Ltd",
        "startDate": "2019-06",
    }
    assert maren["meta"]["unstable"] == ["/work/0/position"]


def pointers(value, path=""):
    if isinstance(value, str):
        return [path]
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [pointer for key, inner in items for pointer in pointers(inner, f"{path}/{key}")]


def test_a_manager_exports_only_those_shared(client, opening, recruiter, manager):
    ana, _ = apply(opening, "Ana Silva"), apply(opening, "Ben Cole")
    teams.share(recruiter, Application.objects.filter(pk=ana.pk), opening.memberships.filter(user=manager))
    client.force_login(manager)
    assert [row["ID"] for row in xlsx_rows(exported(client, opening, "xlsx"))] == [str(ana.pk)]
    archive = zipfile.ZipFile(io.BytesIO(exported(client, opening, "zip")))
    assert archive.namelist() == [f"{ana.pk} Ana Silva.txt", "applicants.csv"]
