"""What Greenhouse's bulk import takes, in one ZIP: a spreadsheet, and a ZIP of the resumes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from zipfile import ZIP_STORED

from recruiter.display.masks import NO_ORIGINAL
from recruiter.export import candidates, table
from recruiter.export.archives import add_original
from recruiter.export.extras import Extra
from recruiter.export.spreadsheets import csv_of, xlsx_of
from recruiter.export.streams import StreamedZip, member
from recruiter.grid.filters import Filter
from recruiter.grid.rows import Row

MOST_ROWS = 8000  # that Greenhouse recommends for one import

_Rows = Iterator[tuple[Row, list[str]]]


def bulk_import(chosen: Filter, extras: Sequence[Extra]) -> Iterator[bytes]:
    """Each applicant of the filter has a row, or a line in "left out.txt"."""
    left_out: list[str] = []
    rows = _unmasked(table.rows_of(chosen, extras), left_out)
    with StreamedZip() as archive:
        for number in count(1):
            if (first := next(rows, None)) is None:
                break
            part, lines = f" {number}" * (number > 1), []
            with archive.open(member(f"resumes{part}.zip", ZIP_STORED), "w", force_zip64=True) as inner:
                with StreamedZip() as resumes:
                    for row, more in chain([first], islice(rows, MOST_ROWS - 1)):
                        line = candidates.candidate(
                            row, chosen.opening.name, dict(zip(extras, more, strict=True))
                        )
                        lines.append(line)
                        for name, file in table.file_names(row):
                            if reason := add_original(resumes, name, file):
                                left_out.append(f"{name}: {reason}")
                                _doubt(line, f"{name} is left out. {reason}")
                        inner.write(resumes.taken())
                        yield archive.taken()
                inner.write(resumes.taken())
            _doubt_shared_addresses(lines)
            cells = [[line[heading] for heading in candidates.HEADINGS] for line in lines]
            archive.writestr(member(f"candidates{part}.xlsx"), xlsx_of(candidates.HEADINGS, cells))
            archive.writestr(member(f"candidates{part}.csv"), b"".join(csv_of(candidates.HEADINGS, cells)))
        if left_out or number == 1:
            reasons = left_out or ["Nobody is in this filter."]
            archive.writestr(member("left out.txt"), "".join(f"{each}\r\n" for each in reasons))
    yield archive.taken()


def _unmasked(rows: _Rows, left_out: list[str]) -> _Rows:
    """A number would become a candidate whom nobody can reach, and a duplicate after the reveal."""
    for row, more in rows:
        # The row and its files are loaded one after the other, and the switch may fall between them.
        if row.application.masked or any(file.masked for file in row.files):
            left_out.append(f"Applicant {row.application.pk}: {NO_ORIGINAL}")
        else:
            yield row, more


def _doubt_shared_addresses(lines: list[dict[str, str]]) -> None:
    """As when an agency puts its own on every resume."""
    sharing = defaultdict(list)
    for line in lines:
        sharing[line["Email"].lower()].append(line)
    for email, alike in sharing.items():
        for line in alike if email and len(alike) > 1 else ():
            _doubt(
                line, f"{len(alike)} rows have this email address, so Greenhouse may mix up their resumes."
            )


def _doubt(line: dict[str, str], sentence: str) -> None:
    line["To check"] = f"{line['To check']}\n{sentence}".strip()
