"""An applicant as a row of Greenhouse's import, which has room for one value in each field.

A doubt cannot stand beside a name or an address there, so it goes into the column "To check".
"""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from extraction.claims import Kind
from recruiter.applicants.names import read_name
from recruiter.export import name_parts, table
from recruiter.export.extras import Extra, fitted
from recruiter.grid.rows import Row
from recruiter.indexing.digest import ANOTHER_READING
from recruiter.models import Stage

HEADINGS = ["First name", "Last name", "Job", "Email", "Phone", "Company", "Title", "Address", "Milestone"]
HEADINGS += ["Notes", "ID", "Files", "To check"]
NO_LAST_NAME = "."  # Greenhouse requires one

_TAKEN = (".pdf", ".doc", ".docx", ".rtf", ".txt")
# A row with no milestone starts at the job's first stage.
_MILESTONES: dict[str, str] = {Stage.INTERVIEW: "Face to Face", Stage.OFFER: "Offer", Stage.HIRED: "Offer"}


class _Value(NamedTuple):
    text: str = ""
    doubt: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.doubt})" if self.doubt else self.text


def candidate(row: Row, job: str, extras: Mapping[Extra, str]) -> dict[str, str]:
    """By heading. The applicant is not masked."""
    application, latest = row.application, row.job
    name = _name(row)
    parts = (
        name_parts.split(name.text) if name.text else name_parts.NameParts("Applicant", str(application.pk))
    )
    (email, *other_emails), (phone, *other_phones) = _emails(row), _read(row, Kind.PHONE) or [_Value()]
    notes = {
        "Stage in Verbatim": application.get_stage_display(),
        "Name as written": name.text if name.text != f"{parts.first} {parts.last}".strip() else "",
        "Other contact details": ", ".join(map(str, [*other_emails, *other_phones])),
        **{extra.label: f"\n{text}" for extra, text in extras.items() if text},
    }
    to_check = [*_name_doubts(name, parts), *_contact_doubts(email, other_emails, phone), *_other_doubts(row)]
    return {
        "First name": parts.first,
        "Last name": parts.last or NO_LAST_NAME,
        "Job": job,
        "Email": email.text,
        "Phone": phone.text,
        "Company": latest.where_text if latest else "",
        "Title": latest.what_text if latest else "",
        "Address": str(next(iter(_read(row, Kind.LOCATION)), "")),
        "Milestone": _MILESTONES.get(application.stage, ""),
        "Notes": fitted(
            "\n".join(f"{key}: {text}" for key, text in notes.items() if text).replace(": \n", ":\n")
        ),
        "ID": str(application.pk),
        "Files": "\n".join(name for name, _ in table.file_names(row)),
        "To check": "\n".join(to_check),
    }


def _read(row: Row, kind: Kind) -> list[_Value]:
    """Those that stand come first, and among them those of the latest file."""
    facts = (each for file in row.files for each in file.digest.facts if each.kind == kind)
    values: dict[str, _Value] = {}
    for fact in sorted(facts, key=lambda each: bool(each.doubt)):
        if fact.doubt != ANOTHER_READING:
            values.setdefault(fact.value.lower(), _Value(fact.value, fact.doubt))
    return list(values.values())


def _name(row: Row) -> _Value:
    if name := read_name(row.application):
        return _Value(name, row.name_doubt)
    return next(iter(_read(row, Kind.NAME)), _Value())


def _emails(row: Row) -> list[_Value]:
    """The best first. Greenhouse matches resumes to rows by it, so the resume's outranks one typed."""
    typed = {each.email.lower(): each.email for each in row.typed}
    read = [each for each in _read(row, Kind.EMAIL) if _is_address(each.text)]
    both = [_Value(each.text) for each in read if each.text.lower() in typed]
    only_read = [each for each in read if each.text.lower() not in typed]
    known = {each.text.lower() for each in read}
    only_typed = [_Value(email, table.AS_TYPED) for key, email in typed.items() if key not in known]
    standing, doubted = ([each for each in only_read if bool(each.doubt) == flag] for flag in (False, True))
    return [*both, *standing, *only_typed, *doubted] or [_Value()]


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def _name_doubts(name: _Value, parts: name_parts.NameParts) -> Iterator[str]:
    if not name.text:
        yield "No name was found in the resume."
    elif not parts.last:
        yield "The name is not in two parts, and Greenhouse needs a last name."
    elif parts.is_guess:
        yield "The name may divide otherwise into first and last."
    if name.doubt:
        yield f"The name is {name.doubt}."


def _contact_doubts(email: _Value, others: list[_Value], phone: _Value) -> Iterator[str]:
    by_hand = "attach the resume in Greenhouse by hand"
    if not email.text:
        yield f"No email address was found, so {by_hand}."
    elif email.doubt == table.AS_TYPED:
        yield f"The email address is as typed, and was not found in the resume. You may have to {by_hand}."
    elif email.doubt:
        yield f"The email address is {email.doubt}."
    if others:
        yield "There are other email addresses, which are in Notes."
    if phone.doubt:
        yield f"The phone number is {phone.doubt}."


def _other_doubts(row: Row) -> Iterator[str]:
    application = row.application
    if application.stage in (Stage.DECLINED, Stage.HIRED):
        yield f"{application.get_stage_display()} here, but Greenhouse imports every row as active."
    for name, _ in table.file_names(row):
        if PurePosixPath(name).suffix not in _TAKEN:
            yield f"Greenhouse may not take the format of {name}."
