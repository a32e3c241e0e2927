import io
import struct
import threading
import zipfile
import zlib
from zipfile import ZIP_STORED

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from recruiter.intake import ledger, unpacking
from recruiter.models import Batch, Job, Opening, Person, Resume, Upload
from tests.support.files import resume_pdf, zip_of
from tests.support.steps import outcomes, reasons, send, work_off


def test_bad_files_get_a_reason_and_never_stop_the_batch(opening):
    good = resume_pdf()
    files = {
        "empty.pdf": b"",
        "cut.pdf": good[:300],
        "locked.pdf": resume_pdf(password="secret"),
        "noise.pdf": bytes(range(256)) * 8,
        "cut.zip": zip_of({"a.pdf": good})[:200],
        "really-a-pdf.docx": good,
        "again.pdf": good,
    }
    batch = send(opening, files)
    work_off()

    assert list(outcomes(batch).values()) == ["refused"] * 5 + ["read", "duplicate"]
    assert str(ledger.tally(batch.uploads.all())) == "7 sent: 1 read, 1 duplicate, 5 refused"
    why = reasons(batch)
    assert "empty" in why["empty.pdf"]
    assert "password" in why["locked.pdf"]
    assert "ZIP is damaged" in why["cut.zip"]
    assert len({why[name] for name in list(files)[:5]}) == 5


def test_empty_files_are_not_one_applicant(opening):
    batch = send(opening, {"Anna.pdf": b"", "Ben.docx": b""})
    assert outcomes(batch) == {"Anna.pdf": "refused", "Ben.docx": "refused"}
    assert not Person.objects.exists()


def test_sending_a_file_again_puts_back_a_lost_original(opening, resume):
    default_storage.delete(resume.original_path)
    send(opening, {"cv.pdf": resume_pdf()})
    assert resume.original() == resume_pdf()


def test_two_files_with_one_name_are_two_people(opening):
    send(
        opening, {"all.zip": zip_of({"a/resume.pdf": resume_pdf(), "b/resume.pdf": resume_pdf("Tomas Lind")})}
    )
    work_off()
    people = {upload.name: upload.resume.person.name for upload in Upload.objects.all()}
    assert people == {"all.zip/a/resume.pdf": "Maren Okafor", "all.zip/b/resume.pdf": "Tomas Lind"}


def test_a_file_sent_to_a_second_opening_is_not_read_again(resume):
    batch = send(Opening.objects.create(name="Planner"), {"other name.pdf": resume_pdf()})
    assert outcomes(batch) == {"other name.pdf": "read"}
    assert not Job.objects.exists()
    assert Person.objects.get().applications.count() == 2


@pytest.mark.django_db(transaction=True)
def test_the_same_file_sent_at_once_by_several_people_is_stored_once(opening):
    together, data = threading.Barrier(6), resume_pdf()

    def upload():
        together.wait()
        send(opening, {"cv.pdf": data})
        connection.close()

    threads = [threading.Thread(target=upload) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (Person.objects.count(), Resume.objects.count(), Job.objects.count()) == (1, 1, 1)
    assert (Upload.objects.count(), Upload.objects.filter(duplicate_of=None).count()) == (6, 1)


def test_zips_are_opened_inside_zips_and_system_files_are_left_out(opening):
    members = {
        "CVs/": b"",
        "CVs/Zoe\u0308.pdf": b"1",
        "__MACOSX/CVs/._a.pdf": b"2",
        "CVs/.DS_Store": b"3",
        "../up\\more.zip": zip_of({"履歴書.pdf": b"4"}),
    }
    batch = send(opening, {"all.zip": zip_of(members)})
    assert list(outcomes(batch)) == ["all.zip/CVs/Zoë.pdf", "all.zip/../up/more.zip/履歴書.pdf"]


def test_a_utf8_name_that_the_zip_does_not_declare_is_decoded(opening):
    archive = zip_of({"XXXX.pdf": b"1"}).replace(b"XXXX", "Ян".encode())
    assert list(outcomes(send(opening, {"a.zip": archive}))) == ["a.zip/Ян.pdf"]


@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("cp850", "Müller"),
        ("cp850", "Jörg Weiß"),
        ("cp850", "Conceição Araújo"),
        ("cp850", "Élodie Lefèvre"),
        ("cp850", "Søren Ågård"),
        ("cp852", "Łukasz Wiśniewski"),
        ("cp852", "Jiří Dvořák"),
        ("cp866", "Иванов резюме"),
        ("cp857", "Ayşe Yılmaz özgeçmiş"),
        ("cp949", "이력서_김민수"),
        ("cp932", "履歴書"),
        ("cp932", "職務経歴書_山田"),
        ("cp932", "ソフト表"),  # two of its bytes are backslashes
        ("gbk", "张伟简历"),
        ("gbk", "CV_王芳"),
    ],
)
def test_a_name_in_a_windows_code_page_is_decoded(code_page, name):
    raw = name.encode(code_page)
    archive = zip_of({f"{'X' * len(raw)}.pdf": b"1"}).replace(b"X" * len(raw) + b".pdf", raw + b".pdf")
    assert [each.name for each in unpacking.unpack("a.zip", io.BytesIO(archive))] == [f"a.zip/{name}.pdf"]


def test_a_unicode_name_beside_the_code_pages_is_preferred():
    member, name = zipfile.ZipInfo("___.pdf"), "이력서.pdf".encode()
    member.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"___.pdf")) + name
    assert next(unpacking.unpack("a.zip", io.BytesIO(zip_of({member: b"1"})))).name == "a.zip/이력서.pdf"


def test_a_damaged_or_encrypted_member_is_refused_alone(opening):
    archive = bytearray(zip_of({"locked.pdf": b"a" * 99, "broken.pdf": b"b" * 99, "fine.pdf": b"c" * 99}))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1
    archive[archive.index(b"broken.pdf") + 11] ^= 0xFF
    why = reasons(send(opening, {"a.zip": bytes(archive)}))
    assert "password-protected" in why["a.zip/locked.pdf"]
    assert "damaged inside the ZIP" in why["a.zip/broken.pdf"]
    assert why["a.zip/fine.pdf"] == ""


@pytest.mark.parametrize(
    ("limit", "value", "data", "expected"),
    [
        ("MAX_FILE_SIZE", 1000, b"x" * 1001, "larger than"),
        ("MAX_FILE_SIZE", 1000, zip_of({"a": b"x" * 10**6}), "larger than"),
        ("MAX_ZIP_ENTRIES", 2, zip_of({"a": b"1", "b": b"2", "c": b"3"}), "Send it in parts"),
        ("MAX_EXPANDED_SIZE", 5, zip_of({"a": b"123456", "b": b"2"}), "none of it was taken"),
        ("MAX_DEPTH", 1, zip_of({"b.zip": zip_of({"a": b"1"})}), "levels deep"),
        ("MAX_DEPTH", 1, zip_of({}), "no files"),
    ],
    ids=["file", "member", "entries", "expanded", "depth", "empty"],
)
def test_what_is_past_a_limit_is_refused_by_name(opening, monkeypatch, limit, value, data, expected):
    monkeypatch.setattr(unpacking, limit, value)
    assert expected in list(reasons(send(opening, {"file": data})).values())[-1]


def test_a_zip_may_be_larger_than_a_single_file(opening, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_SIZE", 100)
    batch = send(opening, {"a.zip": zip_of({"a": b"1", "b": b"2", "c": b"3"})})
    assert list(outcomes(batch).values()) == ["waiting"] * 3


def test_a_large_zip_of_uncompressed_documents_is_not_taken_for_one_of_them(opening, monkeypatch):
    documents = {f"{number}.docx": zip_of({"word/document.xml": b"%d" % number}) for number in range(9)}
    monkeypatch.setattr(unpacking, "MAX_FILE_SIZE", 500)
    batch = send(opening, {"all.zip": zip_of(documents, ZIP_STORED)})
    assert list(outcomes(batch).values()) == ["waiting"] * 9


def test_a_file_that_cannot_be_stored_is_refused_and_leaves_no_half_record(opening, settings):
    settings.MEDIA_ROOT.write_text("a file where the folder should be")
    batch = send(opening, {"cv.pdf": resume_pdf()})
    assert "could not store the file (Not a directory)" in reasons(batch)["cv.pdf"]
    assert not Person.objects.exists()


def test_the_admin_takes_500_files_at_once(client, admin):
    client.force_login(admin)
    files = [SimpleUploadedFile(f"{number}.pdf", b"%d" % number) for number in range(499)]
    files.append(SimpleUploadedFile("empty.pdf", b""))
    response = client.post("/admin/recruiter/batch/add/", {"opening": "New", "resumes": files}, follow=True)
    assert "1 of 500 done" in response.text
    assert Batch.objects.get(opening__name="New", sent_by=admin).uploads.count() == 500


def test_too_many_files_in_one_request_are_refused_with_the_limit(client, recruiter, opening, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    client.force_login(recruiter)
    files = [SimpleUploadedFile(f"{number}.pdf", b"1") for number in range(3)]
    response = client.post(f"/openings/{opening.pk}/upload/", {"resumes": files})
    assert response.status_code == 400
    assert "Send up to 2 at once" in response.text


def test_the_samples_load_once_however_often_they_are_asked_for(client, admin):
    client.force_login(admin)
    assert "Load a dozen" in client.get("/").text
    client.post("/samples/")
    client.post("/samples/")
    assert (Opening.objects.count(), Resume.objects.count()) == (1, 12)
    assert "Load a dozen" not in client.get("/").text
