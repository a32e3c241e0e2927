"""CSV and XLSX that open correctly in Excel, and in which a resume's text is never a formula."""

import codecs
import csv
from collections.abc import Iterable
from typing import IO

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from recruiter.export import table
from recruiter.grid.filters import Filter

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_WIDTHS = {"ID": 8, "Stage": 12, "Received": 12, "Phone": 20, "Latest role": 44}


def write_csv(chosen: Filter, output: IO[bytes]) -> None:
    lines = (table.line(chosen, row) for row in table.rows_of(chosen))
    write_lines(table.headings(chosen), lines, output)


def write_lines(headings: list[str], lines: Iterable[list[str]], output: IO[bytes]) -> None:
    # Excel takes a file with no byte-order mark for the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(output), quoting=csv.QUOTE_ALL)
    writer.writerow(map(_inert, headings))
    writer.writerows(map(_inert, line) for line in lines)


def write_xlsx(chosen: Filter, output: IO[bytes]) -> None:
    headings = table.headings(chosen)
    with Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Applicants")
        # The text format keeps a cell from becoming a formula when someone edits it.
        plain = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        bold = workbook.add_format({"num_format": "@", "bold": True, "bottom": 1, "text_wrap": True})
        for at, heading in enumerate(headings):
            sheet.set_column(at, at, 44 if heading.endswith("(quote)") else _WIDTHS.get(heading, 26))
            sheet.write_string(0, at, heading, bold)
        number = 0
        for number, row in enumerate(table.rows_of(chosen), start=1):
            for at, text in enumerate(table.line(chosen, row)):
                sheet.write_string(number, at, _not_markup(text), plain)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, number, len(headings) - 1)


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def _not_markup(text: str) -> str:
    """XlsxWriter takes a string between these tags for its own rich text, and copies it in unescaped."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
