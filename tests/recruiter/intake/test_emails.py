import io
import random
from base64 import b64encode

import pytest

from recruiter.accounts import teams
from recruiter.intake.unpacking import unpack
from tests.support.files import email_of, resume_pdf, zip_of
from tests.support.steps import outcomes, reasons, send, work_off


def taken_out(message, name="mail.eml"):
    return {each.name: each for each in unpack(name, io.BytesIO(bytes(message)))}


def test_attachments_are_read_and_only_recruiters_see_the_email(client, recruiter, manager, opening):
    message = email_of({"Lebenslauf Müller.pdf": resume_pdf(), "more.zip": zip_of({"a.pdf": b""})})
    batch = send(opening, {"mail.eml": bytes(message)})
    work_off()
    assert outcomes(batch) == {"mail.eml/Lebenslauf Müller.pdf": "read", "mail.eml/more.zip/a.pdf": "refused"}

    application = batch.uploads.first().application
    assert application.uploads.get().resume.original() == resume_pdf()
    teams.share(recruiter, [application], teams.managers(opening))
    for user, sees_it in [(recruiter, True), (manager, False)]:
        client.force_login(user)
        page = client.get(application.get_absolute_url()).text
        assert "Harlow Freight" in page
        assert ("Bewerbung für die Depotleitung" in page) == ("Dear Rosa" in page) == sees_it


def test_a_forwarded_email_is_opened_too():
    forward = email_of({}, text="FYI")
    forward.add_attachment(email_of({"cv.pdf": resume_pdf()}))
    (file,) = taken_out(forward).values()
    assert (file.name, file.data) == ("mail.eml/attachment.eml/cv.pdf", resume_pdf())
    assert "Dear Rosa" in file.email


def test_logos_and_signatures_are_not_applicants():
    message = email_of({})
    message.add_related(b"\x89PNG\r\n\x1a\n", "image", "png", cid="<logo>")
    message.add_attachment(b"signed", "application", "pkcs7-signature", filename="smime.p7s")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="cv.pdf", disposition="inline")
    assert list(taken_out(message)) == ["mail.eml/cv.pdf"]


@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("plain", "Zoë Brandt\nzoe@example.org\n\nSkills\nExcel, SQL"),
        ("html", '<meta charset="latin-1"><h1>Zoë Brandt</h1><p>zoe@example.org</p><p>Excel, SQL</p>'),
    ],
)
def test_a_resume_pasted_into_an_email_is_read(opening, subtype, body):
    message = email_of({})
    message.set_content(body, subtype=subtype, charset="latin-1")
    upload = send(opening, {"mail.eml": bytes(message)}).uploads.get()
    work_off()
    upload.refresh_from_db()
    assert upload.resume.extraction.text.startswith("Zoë Brandt")
    assert "Zoë Brandt\n" in upload.email


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("gb2312", "gbk", "朱镕堃"),
        ("shift_jis", "cp932", "髙橋①"),
        ("iso-8859-1", "cp1252", "Œuvre – 5 €"),
        ("windows-874", "cp874", "สมชาย"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
    ],
)
def test_a_character_set_means_what_mail_programs_mean_by_its_label(label, codec, words):
    encoded = b64encode(words.encode(codec)).decode()
    header = f"=?{label}?B?{encoded}?="
    message = (
        f"From: a@example.org\nSubject: {header}\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
        f"Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: base64\n\n{encoded}\n--b\n"
        f'Content-Type: application/pdf; name="{header}"\n\n1\n--b--\n'
    )
    (file,) = taken_out(message.encode()).values()
    assert (file.name, file.email) == (
        f"mail.eml/{words}",
        f"From: a@example.org\nSubject: {words}\n\n{words}",
    )


def test_an_email_is_known_by_its_headers_however_long_they_are():
    routing = b"Received: from mx.example.org by mail.example.org\n" * 300
    assert list(taken_out(routing + bytes(email_of({"cv.pdf": b"1"})), name="saved")) == ["saved/cv.pdf"]
    assert list(taken_out(b"From: Leeds\nName: Maren Okafor\n\nSkills", name="cv.txt")) == ["cv.txt"]


def test_an_email_with_nothing_in_it_is_refused_with_the_cause(opening):
    batch = send(opening, {"mail.eml": bytes(email_of({}, text=""))})
    assert reasons(batch) == {"mail.eml": "The email has no attachment and no text."}


def test_a_mangled_email_always_gives_something_that_can_be_stored():
    whole, chance = bytes(email_of({"Zoë.pdf": b"%PDF-1.4\n" * 20})), random.Random(1)
    for _ in range(300):
        mangled = bytearray(whole[: chance.randrange(100, len(whole))])
        for _ in range(4):
            mangled[chance.randrange(len(mangled))] = chance.choice(b'\0\xff\n"=?;:<')
        files = taken_out(mangled).values()
        assert files
        assert all(b"\0" not in (each.name + each.email).encode() for each in files)
