"""An opening's facts, in the form that `extract --json` prints."""

from collections.abc import Iterator
from typing import Any

from extraction.output import fact_json, notice_json
from recruiter.display.masks import ShownResume
from recruiter.intake import ledger
from recruiter.models import Fact, Opening, Resume, Upload


def fact_lines(opening: Opening) -> Iterator[dict[str, Any]]:
    """One JSON line for each distinct file, in order of arrival."""
    uploads = ledger.uploads_to(opening).filter(duplicate_of=None).exclude(name="")
    with_facts = uploads.select_related("resume__extraction", "application__opening").prefetch_related(
        "resume__facts"
    )
    unstored = set()
    for upload in with_facts.iterator(chunk_size=100):
        if upload.resume:
            yield _line(upload, upload.resume)
        elif (upload.name, upload.reason) not in unstored:
            unstored.add((upload.name, upload.reason))
            yield _line(upload, Resume(status=Resume.Status.REFUSED, reason=upload.reason))


def _line(upload: Upload, resume: Resume) -> dict[str, Any]:
    shown = ShownResume(resume, upload.masked and bool(resume.extraction))
    facts = shown.facts if resume.extraction else ()
    return {
        "file": upload.file_name,
        "path": upload.shown_path,
        "sha256": None if upload.masked else resume.sha256 or None,
        "status": resume.status,
        "reason": resume.reason if resume.status == Resume.Status.REFUSED else None,
        "text": shown.text,
        "notices": [notice_json(notice) for notice in shown.notices],
        "facts": [_fact(fact) for fact in facts if fact.state != Fact.State.REJECTED],
    }


def _fact(fact: Fact) -> dict[str, Any]:
    return {**fact_json(fact.evidence), "state": fact.state, "reported": fact.reported}
