"""ZIPs whose files are named after the rows, with those rows beside them in applicants.csv."""

import json
import shutil
from collections.abc import Callable
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.utils import timezone

from recruiter.export import table
from recruiter.export.json_resume import resume_and_evidence
from recruiter.export.spreadsheets import write_lines
from recruiter.grid.filters import Filter
from recruiter.models import Resume
from recruiter.search.files import File


def write_originals(chosen: Filter, output: IO[bytes]) -> None:
    _write(chosen, output, _add_original)


def write_json_resumes(chosen: Filter, output: IO[bytes]) -> None:
    _write(chosen, output, _add_json_resume)


def _write(chosen: Filter, output: IO[bytes], add: Callable[[ZipFile, str, File], str]) -> None:
    """Writes the ZIP. `add` adds one file, and returns the reason if it had to leave it out."""
    lines, left_out = [], []
    with ZipFile(output, "w") as archive:
        for row in table.rows_of(chosen):
            lines.append(table.line(chosen, row))
            for name, file in table.file_names(row):
                if reason := add(archive, name, file):
                    left_out.append(f"{name}: {reason}\r\n")
        with archive.open(_member("applicants.csv"), "w") as member:
            write_lines(table.headings(chosen), lines, member)
        if left_out:
            archive.writestr(_member("left out.txt"), "".join(left_out))


def _add_original(archive: ZipFile, name: str, file: File) -> str:
    try:
        original = default_storage.open(Resume(sha256=file.sha256).original_path)
    except FileNotFoundError:
        return "The stored file is missing. Tell an admin."
    # PDF and DOCX are compressed already.
    with original, archive.open(_member(name, ZIP_STORED), "w") as member:
        shutil.copyfileobj(original, member)
    return ""


def _add_json_resume(archive: ZipFile, name: str, file: File) -> str:
    if not file.words:
        return file.reason or "It is not read yet."
    resume, evidence = resume_and_evidence(Resume(pk=file.resume_id).facts.all())
    stem = name.rpartition(".")[0]
    archive.writestr(_member(f"{stem}.json"), _json(resume))
    beside = {"file": name, "sha256": file.sha256, "text": file.text, "facts": evidence}
    archive.writestr(_member(f"{stem}.evidence.json"), _json(beside))
    return ""


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def _member(name: str, compression: int = ZIP_DEFLATED) -> ZipInfo:
    member = ZipInfo(name, timezone.now().timetuple()[:6])
    member.compress_type, member.external_attr = compression, 0o644 << 16
    return member
