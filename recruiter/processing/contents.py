"""What follows when a file turns out not to be one person's resume."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from extraction.document import Document
from extraction.reading.contents.notices import (
    LETTER,
    NOT_A_RESUME,
    SEVERAL_PEOPLE,
    as_one_resume,
    is_one_resume,
)
from extraction.reading.contents.splitting import split
from extraction.reading.sniff import PICTURES
from extraction.refusal import Refusal
from recruiter.models import KeptAsResume, Resume, SetAside

LARGEST_LOGO = 100_000  # bytes; a larger picture with no legible text may be a bad photo of a resume
_KINDS = {LETTER: SetAside.Kind.LETTER, NOT_A_RESUME: SetAside.Kind.OTHER}


def as_decided(resume: Resume, document: Document) -> Document:
    return as_one_resume(document) if not is_one_resume(document) and _is_kept(resume) else document


def parts_of(data: bytes, document: Document) -> list[bytes]:
    """Made now, because the web process, which splits the file, loads no PDF library."""
    several = any(notice.code == SEVERAL_PEOPLE for notice in document.notices)
    return list(split(data, document)) if several else []


def save(resume: Resume, document: Document, parts: list[bytes], *, is_first: bool) -> None:
    """The caller has locked the resume."""
    if resume.revision:  # it has been read or refused before
        resume.set_aside.filter(opening=None).delete()
    for notice in document.notices:
        if notice.code in _KINDS and _may_be_set_aside(resume):
            resume.set_aside.create(kind=_KINDS[notice.code], reason=notice.message)
    stored = [] if is_first or not parts else part_paths(resume)
    # Two PDFs of the same pages differ in their bytes, and would not be known as duplicates.
    if len(stored) != len(parts):
        for path in stored:
            default_storage.delete(path)
        for number, part in enumerate(parts, start=1):
            default_storage.save(f"{resume.folder}/part-{number:03}", ContentFile(part))


def save_refusal(resume: Resume, refusal: Refusal) -> None:
    is_logo = refusal.code == "no-text" and resume.format in PICTURES and resume.size <= LARGEST_LOGO
    if is_logo and _may_be_set_aside(resume):
        reason = "This is probably a logo or a photo: it is a small picture with no text."
        resume.set_aside.get_or_create(opening=None, defaults={"kind": SetAside.Kind.OTHER, "reason": reason})


def part_paths(resume: Resume) -> list[str]:
    _, names = default_storage.listdir(resume.folder)
    return [f"{resume.folder}/{name}" for name in sorted(names) if name.startswith("part-")]


def _may_be_set_aside(resume: Resume) -> bool:
    """Whoever used the apply link is an applicant, whatever their file is."""
    return not (resume.sender or _is_kept(resume))


def _is_kept(resume: Resume) -> bool:
    return KeptAsResume.objects.filter(resume=resume).exists()
