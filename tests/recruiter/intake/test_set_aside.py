import io

import pypdfium2
import pytest
from PIL import Image

from recruiter.applicants import people, triage
from recruiter.intake import receiving
from recruiter.models import Application, Job, Person, Resume, Stage
from tests.support.files import email_of, resume_pdf
from tests.support.steps import apply, reasons, send, values, work_off

LETTER = (
    "Dear Rosa,\nI love forklifts, and ran the depot at Calder Mills from 2019 to 2023.\nYours sincerely,\n{}"
)
INVOICE = (
    b"INVOICE\nKestrel Staffing\nmaren@example.org\nPlanner, Calder Mills Ltd\nJanuary 2026 - March 2026"
)


@pytest.fixture
def browser(client, recruiter):
    client.force_login(recruiter)
    return client


def logo():
    Image.new("RGB", (60, 60), "navy").save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def three_people():
    whole = pypdfium2.PdfDocument.new()
    for name in ("Maren Okafor", "Ivo Brandt", "Lena Sato"):
        whole.import_pages(pypdfium2.PdfDocument(resume_pdf(name, email=f"{name[:3]}@example.org")))
    whole.save(output := io.BytesIO())
    return output.getvalue()


def read(opening, files):
    batch = send(opening, files)
    work_off()
    return batch


def grid(browser, opening):
    """The names of the rows."""
    return [row.name for row in browser.get(opening.get_absolute_url()).context["rows"]]


def decide(browser, upload, decision):
    return browser.post(f"/uploads/{upload.pk}/decide/", {"decision": decision}, follow=True)


def test_what_is_no_resume_is_one_click_from_the_grid_with_its_reason(browser, recruiter, opening):
    forgot = bytes(email_of({}, text="Hi,\n\nMy CV is attached.\n\nIvo"))
    batch = read(
        opening, {"cv.pdf": resume_pdf(), "bill.txt": INVOICE, "logo.png": logo(), "ivo.eml": forgot}
    )
    assert grid(browser, opening) == ["Maren Okafor"]
    assert "3 files set aside" in browser.get(opening.get_absolute_url()).text
    for page in (f"/openings/{opening.pk}/set-aside/", f"/batches/{batch.pk}/"):
        text = browser.get(page).text
        assert all(why in text for why in ("titled “INVOICE”", "probably a logo", "probably a letter"))
    assert "titled “INVOICE”" in browser.get(batch.uploads.get(name="bill.txt").get_absolute_url()).text
    assert "bill.txt" in browser.get("/search/?q=Kestrel").text
    assert people.suggestions(recruiter, opening.applications.all()) == []


def test_a_person_overrules_it_for_good(browser, opening):
    upload = read(opening, {"letter.txt": LETTER.format("Ivo Brandt").encode()}).uploads.get()
    decide(browser, upload, "resume")
    assert len(grid(browser, opening)) == 1
    receiving.extract_again([upload.resume_id])
    work_off()
    assert len(grid(browser, opening)) == 1
    assert "letter" not in [notice.code for notice in Resume.objects.get().notices]

    assert "said that this is not a resume" in decide(browser, upload, "aside").text
    assert grid(browser, opening) == []


def test_an_applicant_who_has_a_stage_never_leaves_the_grid(browser, recruiter, opening):
    send(opening, {"bill.txt": INVOICE})
    triage.set_stage(recruiter, Application.objects.all(), Stage.INTERVIEW)
    work_off()
    assert grid(browser, opening) == ["bill.txt"]


@pytest.mark.parametrize("order", [1, -1], ids=["resume first", "letter first"])
@pytest.mark.parametrize("in_email", [True, False], ids=["in one email", "signed"])
def test_a_letter_belongs_to_the_resume_that_it_was_sent_with(browser, opening, order, in_email):
    letter = LETTER.format("M." if in_email else "Maren Okafor").encode()
    files = dict([("cv.pdf", resume_pdf()), ("letter.txt", letter)][::order])
    stranger = {"ivo.pdf": resume_pdf("Ivo Brandt", email="ivo@example.org")}
    read(opening, ({"mail.eml": bytes(email_of(files))} if in_email else files) | stranger)
    assert {person.name: person.resumes.count() for person in Person.objects.all()} == {
        "Maren Okafor": 2,
        "Ivo Brandt": 1,
    }
    assert [row.name for row in browser.get(f"{opening.get_absolute_url()}?q=forklifts").context["rows"]] == [
        "Maren Okafor"
    ]
    assert values(Resume.objects.get(format="txt"), "job.employer") == {}


def test_a_letter_can_be_taken_from_the_applicant_again(browser, opening):
    batch = read(opening, {"cv.pdf": resume_pdf(), "letter.txt": LETTER.format("Maren Okafor").encode()})
    letter = batch.uploads.get(name="letter.txt")
    browser.post(f"/uploads/{letter.pk}/separate/")
    receiving.extract_again([letter.resume_id])
    work_off()
    assert Person.objects.count() == 2


def test_a_letter_that_someone_has_written_about_is_not_moved(recruiter, opening):
    batch = send(opening, {"letter.txt": LETTER.format("Maren Okafor").encode(), "cv.pdf": resume_pdf()})
    batch.uploads.first().application.notes.create(text="Call back", written_by=recruiter)
    work_off()
    assert Person.objects.count() == 2


def test_a_logo_and_a_letter_that_two_emails_share_join_nobody(recruiter, opening):
    shared = {"image001.png": logo(), "note.txt": LETTER.format("Kestrel Staffing").encode()}
    mails = {}
    for number, name in enumerate(["Maren Okafor", "Ivo Brandt"]):
        resume = resume_pdf(name, email=f"{name[:3]}@example.org", phone=f"+44 20 7946 000{number}")
        mails[f"{number}.eml"] = bytes(email_of({"cv.pdf": resume} | shared, text=f"Here is {name}."))
    read(opening, mails)
    assert Person.objects.count() == 4
    assert people.suggestions(recruiter, opening.applications.all()) == []


def test_words_lock_file_is_in_the_ledger_and_is_nobody(opening):
    batch = send(opening, {"folder/~$Resume.docx": b"\x05Maren" + bytes(156)})
    assert "while a document is open" in reasons(batch)["folder/~$Resume.docx"]
    assert not Person.objects.exists()


def test_one_click_splits_a_job_boards_export(browser, opening):
    batch = read(opening, {"export.pdf": three_people()})
    upload = batch.uploads.get()
    for page in (f"/batches/{batch.pk}/", upload.get_absolute_url()):
        assert "Split it into applicants" in browser.get(page).text
    decide(browser, upload, "split")
    assert "split already" in decide(browser, upload, "split").text
    assert Job.objects.count() == 3
    work_off()
    assert grid(browser, opening) == ["Maren Okafor", "Ivo Brandt", "Lena Sato"]
    assert "into 3 applicants" in browser.get(f"/openings/{opening.pk}/set-aside/").text


def test_an_ordinary_resume_cannot_be_split(browser, opening):
    upload = apply(opening, "Maren Okafor").uploads.get()
    assert "not found to hold several" in decide(browser, upload, "split").text
