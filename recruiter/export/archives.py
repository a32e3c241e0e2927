"""ZIPs whose files are named after the rows, with those rows beside them in applicants.csv."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from zipfile import ZIP_STORED, ZipFile

from django.core.files.storage import default_storage

from recruiter.display.masks import NO_ORIGINAL, ShownResume
from recruiter.export import table
from recruiter.export.extras import Extra
from recruiter.export.json_resume import resume_and_evidence
from recruiter.export.spreadsheets import csv_of
from recruiter.export.streams import StreamedZip, member
from recruiter.grid.filters import Filter
from recruiter.models import Resume
from recruiter.search.files import File


def originals(chosen: Filter, extras: Sequence[Extra]) -> Iterator[bytes]:
    return _zipped(chosen, extras, add_original)


def json_resumes(chosen: Filter, extras: Sequence[Extra]) -> Iterator[bytes]:
    return _zipped(chosen, extras, _add_json_resume)


def _zipped(
    chosen: Filter, extras: Sequence[Extra], add: Callable[[ZipFile, str, File], str]
) -> Iterator[bytes]:
    """`add` adds one file, and returns the reason if it had to leave it out."""
    lines, left_out = [], []
    with StreamedZip() as archive:
        for row, more in table.rows_of(chosen, extras):
            lines.append(table.line(chosen, row) + more)
            for name, file in table.file_names(row):
                if reason := add(archive, name, file):
                    left_out.append(f"{name}: {reason}\r\n")
            yield archive.taken()
        archive.writestr(member("applicants.csv"), b"".join(csv_of(table.headings(chosen, extras), lines)))
        if left_out:
            archive.writestr(member("left out.txt"), "".join(left_out))
    yield archive.taken()


def add_original(archive: ZipFile, name: str, file: File) -> str:
    if file.masked:
        return NO_ORIGINAL
    try:
        original = default_storage.open(file.stored.original_path)
    except FileNotFoundError:
        return "The stored file is missing. Tell an admin."
    # PDF and DOCX are compressed already.
    with original:
        archive.writestr(member(name, ZIP_STORED), original.read())
    return ""


def _add_json_resume(archive: ZipFile, name: str, file: File) -> str:
    if not file.words:
        return file.reason or "It is not read yet."
    resume, evidence = resume_and_evidence(ShownResume(Resume(pk=file.resume_id), file.masked).facts)
    stem = name.rpartition(".")[0]
    archive.writestr(member(f"{stem}.json"), _json(resume))
    # With the hash, anyone who has a resume could tell whether it is this one.
    sha256 = None if file.masked else file.sha256
    beside = {"file": name, "sha256": sha256, "text": file.text, "facts": evidence}
    archive.writestr(member(f"{stem}.evidence.json"), _json(beside))
    return ""


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
