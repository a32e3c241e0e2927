import errno
import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.urls import reverse
from lxml import html

from tests.support.files import email_of, resume_pdf
from tests.support.steps import apply, merge, send, work_off


def test_the_bundle_has_all_of_one_person_and_nothing_of_another(client, recruiter, opening, disputed):
    maren, other = opening.applications.get(), apply(opening, "Tomas Lind")
    email = email_of({"letter.exe": b"Maren Okafor\n\nI can start in March."}, text="Sent from my barge")
    letter = send(opening, {"mail.eml": email.as_bytes()}).uploads.get().application
    work_off()
    client.force_login(recruiter)
    client.post("/stage/", {"application": [letter.pk, other.pk], "stage": "declined"})
    merge(recruiter, maren.person_id, letter.person_id)
    maren.notes.create(text="Asks for too much", written_by=recruiter)

    archive = zipfile.ZipFile(io.BytesIO(client.get(reverse("bundle", args=[maren.pk])).getvalue()))
    data, page = json.loads(archive.read("data.json")), html.fromstring(archive.read("index.html").decode())

    first, second = (each["original"] for each in data["files"])
    assert archive.read(first) == resume_pdf()
    assert not second.endswith(".exe")
    assert "Depot Supervisor" in data["files"][0]["extractions"][0]["model_runs"][0]["replies"][0]
    assert [each["action"] for each in data["log"]] == ["Set a stage", "Merged two people"]
    for words in ("Harlow Freight Ltd", "start in March", "my barge", "too much", "Declined", "scripted"):
        assert words in page.text_content()
    assert {link for _, _, link, _ in page.iterlinks() if link[0] != "#"} == {"data.json", first, second}
    assert not any(b"Tomas" in archive.read(name) for name in archive.namelist())


def test_the_command_writes_a_private_file_and_overwrites_none(resume, tmp_path):
    file = tmp_path / "maren.zip"
    call_command("export_person", "maren okafor", file, stdout=io.StringIO())
    assert json.loads(zipfile.ZipFile(file).read("data.json"))["name"] == "Maren Okafor"
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists"):
        call_command("export_person", "maren okafor", file)


def test_a_storage_fault_gives_no_bundle_at_all(client, recruiter, opening, tmp_path, monkeypatch):
    def fail(name):
        raise OSError(errno.EIO, "the S3 server cannot be reached")

    application = send(opening, {"cv.pdf": resume_pdf()}).uploads.get().application
    monkeypatch.setattr(default_storage, "open", fail)
    client.force_login(recruiter)
    assert "cannot be reached" in client.get(reverse("bundle", args=[application.pk])).text
    with pytest.raises(CommandError, match="cannot be reached"):
        call_command("export_person", str(application.person_id), tmp_path / "half.zip")
    assert not (tmp_path / "half.zip").exists()
