"""The files are written here as [MS-OXMSG] lays them out, since Outlook itself is not to be had."""

import io
import random
import struct

from recruiter.intake.unpacking import unpack
from tests.support.compound_files import compound_file
from tests.support.files import resume_pdf
from tests.support.steps import outcomes, send, work_off

SUBJECT, SENDER, ADDRESS, BODY, HTML, CODE_PAGE = 0x0037, 0x0C1A, 0x0C1F, 0x1000, 0x1013, 0x3FDE
CONTENT, NAME, CONTENT_ID, HIDDEN = 0x3701, 0x3707, 0x3712, 0x7FFE


def storage(header, properties):
    tree, table = {}, bytes(header)
    for number, value in properties.items():
        kind = {str: 0x1F, bytes: 0x102, int: 0x3, bool: 0xB}[type(value)]
        if not isinstance(value, int):
            data = value.encode("utf-16-le") if isinstance(value, str) else value
            tree[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
        table += struct.pack("<HHIQ", kind, number, 6, value)
    return tree | {"__properties_version1.0": table}


def message(*attachments, header=32, body=None):
    heading = {SUBJECT: "Bewerbung Küche", SENDER: "Zoë Brandt", ADDRESS: "zoe@example.org"}
    attached = {f"__attach_version1.0_#{number:08X}": each for number, each in enumerate(attachments)}
    return storage(header, heading | (body or {BODY: "Dear Rosa,\r\nplease see my CV."})) | attached


def attachment(name, content, more=None):
    return storage(8, {NAME: name, CONTENT: content} | (more or {}))


def taken_out(tree):
    return list(unpack("mail.msg", io.BytesIO(compound_file(tree))))


def test_attachments_are_read_with_the_email_beside_them(opening):
    logo = attachment("image001.png", b"\x89PNG", {CONTENT_ID: "logo", HIDDEN: True})
    mail = message(logo, attachment("Zoë CV.pdf", resume_pdf(), {CONTENT_ID: "cv"}))
    batch = send(opening, {"mail.msg": compound_file(mail)})
    work_off()
    assert outcomes(batch) == {"mail.msg/Zoë CV.pdf": "read"}
    upload = batch.uploads.get()
    assert upload.resume.original() == resume_pdf()
    assert upload.email == (
        "From: Zoë Brandt <zoe@example.org>\nSubject: Bewerbung Küche\n\nDear Rosa,\nplease see my CV."
    )


def test_a_forwarded_email_is_opened_too():
    inner = message(attachment("cv.txt", "Zoë\r\nChef".encode("cp1252")), header=24)
    forwarded = storage(8, {NAME: "Application"}) | {"__substg1.0_3701000D": inner}
    (file,) = taken_out(message(forwarded, body={BODY: "FYI"}))
    assert (file.name, file.data) == ("mail.msg/Application.eml/cv.txt", "Zoë\r\nChef".encode("cp1252"))
    assert "Dear Rosa" in file.email


def test_a_resume_in_the_body_is_taken_in_its_code_page():
    (file,) = taken_out(message(body={HTML: "<p>Ольга Ким</p>".encode("cp1251"), CODE_PAGE: 1251}))
    assert (file.name, file.data.decode("utf-8-sig").strip()) == ("mail.msg/text.html", "<p>Ольга Ким</p>")


def test_a_file_that_lists_more_bytes_than_it_has_is_refused_unopened():
    data = bytearray(compound_file(message(attachment("cv.pdf", bytes(5000)))))
    entry = data.index("__substg1.0_37010102".encode("utf-16-le"))
    struct.pack_into("<Q", data, entry + 120, 2**31)
    (file,) = unpack("mail.msg", io.BytesIO(data))
    assert "damaged" in file.reason


def test_a_mangled_file_always_gives_something_that_can_be_stored():
    whole, chance = compound_file(message(attachment("cv.pdf", b"%PDF-1.4"))), random.Random(1)
    filled = [index for index, byte in enumerate(whole) if byte not in (0, 255)]
    for _ in range(200):
        mangled = bytearray(whole)
        for index in chance.sample(filled, 3):
            mangled[index] = chance.randrange(256)
        files = list(unpack("mail.msg", io.BytesIO(mangled)))
        assert files
        assert all(b"\0" not in (each.name + each.email).encode() for each in files)
