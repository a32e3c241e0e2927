import io
import zipfile

from django.core.files.storage import default_storage

from recruiter.applicants import masking, triage
from recruiter.export import greenhouse
from recruiter.models import Person, PrivacyNotice, Stage, Submission
from tests.recruiter.export.test_export import csv_rows, exported, xlsx_rows
from tests.support.built_facts import Said, applicant, person, resume_of
from tests.support.masking import mask


def download(client, opening, **query):
    """The archive's members, with each inner ZIP as its own."""
    return members(exported(client, opening, "greenhouse", **query))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    return {name: members(data) if name.endswith(".zip") else data for name, data in found.items()}


def candidates(found, name="candidates.xlsx"):
    return xlsx_rows(found[name])


def typed(application, user, name, email):
    notice, _ = PrivacyNotice.objects.get_or_create(opening=application.opening, version=1, written_by=user)
    Submission.objects.create(resume=resume_of(application), name=name, email=email, notice=notice)
    return application


def test_a_row_has_what_the_import_needs_and_its_file_is_beside_it(client, opening, recruiter):
    text = "Dr. Zoë van der Berg\nzoe@example.org zoe@example.net\n+44 20 7946 0958\nLeeds\n"
    text += "Chef, Harlow Inn, 2020"
    facts = [
        Said("name", "Dr. Zoë van der Berg"),
        Said("phone", "+44 20 7946 0958"),
        Said("location", "Leeds"),
    ]
    facts += [Said("email", "zoe@example.org", flag="disagreement"), Said("email", "zoe@example.net")]
    facts += [Said("job.title", "Chef", "job-1"), Said("job.employer", "Harlow Inn", "job-1")]
    zoe = applicant(opening, text, facts, {"job-1": ("Chef", "2020")})
    person(opening, "Not Chosen", "other@example.org")
    triage.set_stage(recruiter, opening.applications.filter(pk=zoe.pk), Stage.INTERVIEW)

    found = download(client, opening, stage="interview", include="jobs")
    file_name = f"{zoe.pk} Dr. Zoë van der Berg.txt"
    row = {
        "First name": "Zoë",
        "Last name": "van der Berg",
        "Job": "Depot manager",
        "Email": "zoe@example.net",
        "Phone": "+44 20 7946 0958",
        "Company": "Harlow Inn",
        "Title": "Chef",
        "Address": "Leeds",
        "Milestone": "Face to Face",
        "Notes": "Stage in Verbatim: Interview\nName as written: Dr. Zoë van der Berg\n"
        "Other contact details: zoe@example.org (unstable)\nWork history:\nChef, Harlow Inn",
        "ID": str(zoe.pk),
        "Files": file_name,
        "To check": "There are other email addresses, which are in Notes.",
    }
    assert candidates(found) == [row]
    assert csv_rows(found["candidates.csv"]) == [row | {"Phone": "'+44 20 7946 0958"}]
    assert found["resumes.zip"] == {file_name: text.encode()}
    assert list(found) == ["resumes.zip", "candidates.xlsx", "candidates.csv"]


def test_everyone_has_a_row_that_imports_and_is_told_what_to_check(client, opening, recruiter):
    opening.name = "=1+1"
    opening.save()
    nameless = applicant(opening, "Ran the stocktaking of a depot.")
    person(opening, "Sukarno", "desk@agency.example")
    lost = person(opening, "Mary Jane Watson", "Desk@agency.example")
    default_storage.delete(resume_of(lost).original_path)
    declined = applicant(opening, "Ines Lind\nRan a depot.", [Said("name", "Ines Lind", flag="disagreement")])
    triage.set_stage(recruiter, opening.applications.filter(pk=declined.pk), Stage.DECLINED)
    formula = typed(person(opening, "Cai Ito", file_name="cv.md"), recruiter, "Cai Ito", "cai@example.org")
    Person.objects.filter(pk=formula.person_id).update(name="=SUM(A1) Ito")
    typed(person(opening, "Ben Cole", "ben@example.org"), recruiter, "Ben Cole", "cole@example.org")

    found = download(client, opening)
    rows = candidates(found)
    assert [(row["First name"], row["Last name"], row["Email"]) for row in rows] == [
        ("Applicant", str(nameless.pk), ""),
        ("Sukarno", ".", "desk@agency.example"),
        ("Mary Jane", "Watson", "Desk@agency.example"),
        ("Ines", "Lind", ""),
        ("=SUM", "Ito", "cai@example.org"),
        ("Ben", "Cole", "ben@example.org"),
    ]
    expected = [
        ["No name was found", "No email address"],
        ["not in two parts", "2 rows have this email"],
        ["may divide otherwise", "Watson.txt is left out", "2 rows have this email"],
        ["name is unstable", "No email address", "Declined here"],
        ["as typed", "may not take the format"],
        ["other email addresses"],
    ]
    for row, phrases in zip(rows, expected, strict=True):
        for sentence, phrase in zip(row["To check"].splitlines(), phrases, strict=True):
            assert phrase in sentence
    assert "cole@example.org (as typed)" in rows[5]["Notes"]
    assert b"Watson.txt: The stored file is missing" in found["left out.txt"]
    as_text = csv_rows(found["candidates.csv"])[4]
    assert (rows[4]["Job"], as_text["Job"], as_text["First name"]) == ("=1+1", "'=1+1", "'=SUM")


def test_masked_applicants_are_listed_by_number_and_the_rest_come_in_parts(
    client, opening, recruiter, monkeypatch
):
    hidden = typed(person(opening, "Ines Quillfeather"), recruiter, "Ines Quillfeather", "quill@example.org")
    mask(opening)
    line = f"Applicant {hidden.pk}: The applicant is masked. A recruiter can reveal them.\r\n".encode()
    assert download(client, opening) == {"left out.txt": line}
    assert download(client, opening, stage="offer") == {"left out.txt": b"Nobody is in this filter.\r\n"}

    for name in ("Ana Silva", "Ben Cole", "Cai Ito"):
        person(opening, name)
    masking.reveal(recruiter, opening.applications.exclude(pk=hidden.pk))
    monkeypatch.setattr(greenhouse, "MOST_ROWS", 2)
    found = download(client, opening)
    assert found["left out.txt"] == line
    for part, names in {"": ["Ana", "Ben"], " 2": ["Cai"]}.items():
        rows = candidates(found, f"candidates{part}.xlsx")
        assert [row["First name"] for row in rows] == names
        assert [row["Files"] for row in rows] == list(found[f"resumes{part}.zip"])
    assert len(found) == 7
