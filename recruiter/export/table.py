"""The grid as lines of text, for spreadsheets."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from extraction.claims import Kind
from recruiter.answering.cells import CellQuote
from recruiter.applicants.names import read_name
from recruiter.export.extras import Extra, extra_cells
from recruiter.grid.cells import ShownCell
from recruiter.grid.filters import Filter
from recruiter.grid.rows import Row, rows
from recruiter.indexing.digest import ANOTHER_READING
from recruiter.search.files import File, value_text

AS_TYPED = "as typed"
ROWS_AT_ONCE = 200
LONGEST_NAME = 60  # of a file: characters, which may take four bytes each

_EXTENSION = re.compile(r"\.(pdf|docx?|odt|rtf|txt|md|html?|png|jpe?g|tiff?|webp|hei[cf]|avif|pages)")
_HEADINGS = ["ID", "Applicant", "Email", "Phone", "Location", "Latest role", "Stage", "Received", "Files"]


def rows_of(chosen: Filter, extras: Sequence[Extra]) -> Iterator[tuple[Row, list[str]]]:
    """Each row with its cell for each of `extras`."""
    ids = chosen.ids()
    for start in range(0, len(ids), ROWS_AT_ONCE):
        some = rows(ids[start : start + ROWS_AT_ONCE], chosen.columns, chosen.query)
        yield from zip(some, extra_cells(chosen.user, some, extras), strict=True)


def lines(chosen: Filter, extras: Sequence[Extra]) -> Iterator[list[str]]:
    return (line(chosen, row) + more for row, more in rows_of(chosen, extras))


def headings(chosen: Filter, extras: Sequence[Extra]) -> list[str]:
    titles = [f"{each.label} ({each})" if each.label else str(each) for each in chosen.columns]
    asked = [heading for title in titles for heading in (title, f"{title} (quote)", f"{title} (where)")]
    searched = [f"Search: {chosen.text} (quote)"] if chosen.query else []
    return _HEADINGS + asked + searched + [each.label for each in extras]


def line(chosen: Filter, row: Row) -> list[str]:
    application, job = row.application, row.job
    return [
        str(application.pk),
        _name(row),
        _emails(row),
        *(_values(row, kind) for kind in (Kind.PHONE, Kind.LOCATION)),
        ", ".join(filter(None, [job.what_text, job.where_text, job.when]))
        if job
        else row.reason or row.unread,
        application.get_stage_display(),
        application.received_at.date().isoformat(),
        "\n".join(name for name, _ in file_names(row)),
        *(text for cell in row.cells for text in _cell(cell)),
        *([_quoted(list(map(CellQuote.of, row.found)))] if chosen.query else []),
    ]


def file_stem(row: Row) -> str:
    """The ID keeps two people of one name apart, and the rest is a name that Windows accepts too."""
    name = read_name(row.application) or PurePosixPath(row.name).stem
    return f"{row.application.pk} {safe_name(name)}".rstrip()


def file_names(row: Row) -> list[tuple[str, File]]:
    """What the originals are called in the ZIP, the earliest first."""
    return [
        (f"{file_stem(row)}{f' ({number})' * (number > 1)}{document_extension(file.name, file.format)}", file)
        for number, file in enumerate(reversed(row.files), start=1)
    ]


def safe_name(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    return " ".join(re.sub(r'[<>:"/\\|?*]', " ", printable).split())[:LONGEST_NAME].strip(". ")


def document_extension(name: str, format: str) -> str:
    """Only document extensions are kept, so that a double click cannot run "cv.pdf.exe"."""
    candidates = (PurePosixPath(name).suffix.lower(), f".{format}")
    return next(filter(_EXTENSION.fullmatch, candidates), ".bin")


def _name(row: Row) -> str:
    is_only_typed = row.name_is_typed and row.name.lower() not in _values(row, Kind.NAME).lower().split("\n")
    remark = AS_TYPED if is_only_typed else row.name_doubt
    return f"{row.name} ({remark})" if remark else row.name


def _emails(row: Row) -> str:
    """One that was typed is marked, unless the resume has it too."""
    read = _values(row, Kind.EMAIL).splitlines()
    typed = (each.email for each in row.typed if each.email.lower() not in map(str.lower, read))
    return "\n".join([*read, *(f"{email} ({AS_TYPED})" for email in dict.fromkeys(typed))])


def _values(row: Row, kind: Kind) -> str:
    facts = (each for file in row.files for each in file.digest.facts if each.kind == kind)
    values = dict.fromkeys(value_text(each) for each in facts if each.doubt != ANOTHER_READING)
    return "\n".join(values)


def _cell(cell: ShownCell) -> tuple[str, str, str]:
    said = "" if cell.remark.lower() == cell.finding.label else cell.remark
    where = [cell.decided, *(quote.place for quote in cell.quotes), said]
    return cell.finding.label, _quoted(cell.quotes), "\n".join(filter(None, where))


def _quoted(quotes: Sequence[CellQuote]) -> str:
    return "\n".join(f"{each.text}{f' ({each.doubt})' * bool(each.doubt)}" for each in quotes)
