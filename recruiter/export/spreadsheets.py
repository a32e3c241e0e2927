"""CSV and XLSX that open correctly in Excel, and in which a resume's text is never a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from xml.sax.saxutils import escape
from zipfile import ZipFile

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

from recruiter.export import table
from recruiter.export.extras import Extra
from recruiter.export.streams import StreamedZip, member
from recruiter.grid.filters import Filter

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_WIDTHS = {"ID": 8, "Stage": 12, "Received": 12, "Phone": 20, "Latest role": 44, "To check": 60}
_WIDTHS |= dict.fromkeys(Extra.labels, 60)
_SHEET = "xl/worksheets/sheet1.xml"
_LONGEST_CELL = 32_767  # characters, in Excel
# What XML cannot hold, and text that Excel would take for the escape of such a character.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def csv_file(chosen: Filter, extras: Sequence[Extra]) -> Iterator[bytes]:
    return csv_of(table.headings(chosen, extras), table.lines(chosen, extras))


def csv_of(headings: list[str], lines: Iterable[list[str]]) -> Iterator[bytes]:
    # Excel takes a file with no byte-order mark for the local code page.
    start = codecs.BOM_UTF8
    for line in chain([headings], lines):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL).writerow(map(_inert, line))
        yield start + text.getvalue().encode()
        start = b""


def xlsx_file(chosen: Filter, extras: Sequence[Extra]) -> Iterator[bytes]:
    """XlsxWriter gives no byte until it has every row. So it makes a frame, and the rows go into it."""
    headings = table.headings(chosen, extras)
    frame, style = _frame(headings, chosen.count)
    letters = [xl_col_to_name(at) for at in range(len(headings))]
    head, _, tail = frame.read(_SHEET).decode().partition("</sheetData>")
    head = re.sub(r'(?<=<dimension ref=")[^"]*', f"A1:{letters[-1]}{chosen.count + 1}", head)
    with StreamedZip() as archive:
        for name in frame.namelist():
            if name != _SHEET:
                archive.writestr(member(name), frame.read(name))
        with archive.open(member(_SHEET), "w") as sheet:
            sheet.write(head.encode())
            for number, line in enumerate(table.lines(chosen, extras), start=2):
                cells = "".join(
                    f'<c r="{letter}{number}" s="{style}" t="inlineStr">'
                    f'<is><t xml:space="preserve">{_xml(text)}</t></is></c>'
                    for letter, text in zip(letters, line, strict=True)
                )
                sheet.write(f'<row r="{number}">{cells}</row>'.encode())
                yield archive.taken()
            sheet.write(f"</sheetData>{tail}".encode())
    yield archive.taken()


def xlsx_of(headings: list[str], lines: Sequence[list[str]]) -> bytes:
    """Made whole in memory, with its strings stored as Excel stores them, which every importer can read."""
    return _workbook(headings, len(lines), lines)[0].getvalue()


def _frame(headings: list[str], rows: int) -> tuple[ZipFile, int]:
    """A workbook with the headings alone, and the number of the style for its other cells."""
    output, style = _workbook(headings, rows, [])
    return ZipFile(output), style


def _workbook(headings: list[str], rows: int, lines: Sequence[list[str]]) -> tuple[io.BytesIO, int]:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Applicants")
        # The text format keeps a cell from becoming a formula when someone edits it.
        plain = workbook.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        bold = workbook.add_format({"num_format": "@", "bold": True, "bottom": 1, "text_wrap": True})
        for at, heading in enumerate(headings):
            sheet.set_column(at, at, 44 if heading.endswith("(quote)") else _WIDTHS.get(heading, 26), plain)
            sheet.write_string(0, at, _not_markup(heading), bold)
        for number, line in enumerate(lines, start=1):
            for at, text in enumerate(line):
                sheet.write_string(number, at, _not_markup(text), plain)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, rows, len(headings) - 1)
    return output, plain.xf_index


def _xml(text: str) -> str:
    return escape(_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text[:_LONGEST_CELL]))


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def _not_markup(text: str) -> str:
    """XlsxWriter takes a string between these tags for its own rich text, and copies it in unescaped."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
