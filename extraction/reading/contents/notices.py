"""Says on a `Document` what it holds, where that is not one person's resume."""

from dataclasses import replace

from extraction.document import Document, Notice
from extraction.reading.contents.kinds import other_than_resume
from extraction.reading.contents.people import resumes_in

LETTER, NOT_A_RESUME, SEVERAL_PEOPLE = CODES = ("letter", "not-a-resume", "several-people")


def with_contents_noted(document: Document) -> Document:
    notice = other_than_resume(document) or _several_people(document)
    return replace(document, notices=(notice, *document.notices)) if notice else document


def is_one_resume(document: Document) -> bool:
    return all(notice.code not in CODES for notice in document.notices)


def as_one_resume(document: Document) -> Document:
    """For when a person has said that it is one."""
    return replace(document, notices=tuple(each for each in document.notices if each.code not in CODES))


def _several_people(document: Document) -> Notice | None:
    _, *others = resumes_in(document)
    if not others:
        return None
    holds = f"This file seems to hold {len(others) + 1} people's resumes."
    return Notice(SEVERAL_PEOPLE, f"{holds} Only the first one's facts are verified.", others[0][0].span)
