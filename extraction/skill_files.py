"""Skills from the files that ESCO and O*NET publish, or from a spreadsheet of one's own."""

import csv
from collections.abc import Iterator
from io import StringIO

import chardet

from extraction.refusal import Refusal
from extraction.skills import EXACT, Skill, skill_key

LONGEST_SPELLING = 200  # characters
# The column of the name and that of the aliases. O*NET's software lists also have "Element Name",
# which there is the category, so their columns come first.
_COLUMNS = (
    ("preferredlabel", "altlabels"),
    ("workplace example", ""),
    ("example", ""),
    ("element name", ""),
    ("name", "aliases"),
)


def _text(data: bytes) -> str:
    if data.startswith(b"PK\x03\x04"):
        raise Refusal(
            "unsupported", "This is a ZIP or an Excel file. Upload one CSV or tab-separated text file."
        )
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Refusal("unsupported", "This is not a text file. Upload a CSV or tab-separated file.")
    return data.decode(encoding, "replace")


def _marked(spelling: str) -> str:
    """Nobody has checked whether a single word, such as "Chef", is also an ordinary one."""
    return EXACT + spelling if spelling.isalpha() and spelling.isascii() else spelling


def _skills(rows: Iterator[list[str]]) -> Iterator[Skill]:
    header = [cell.strip().lower() for cell in next(rows, [])]
    columns = next((pair for pair in _COLUMNS if pair[0] in header), None)
    if columns is None:
        raise Refusal(
            "unknown-columns",
            "The first row names no column of skills. Expected preferredLabel (ESCO), "
            "Example or Element Name (O*NET), or name and aliases.",
        )
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        aliases = cells.get(columns[1], "").replace("|", "\n") if columns[1] else ""
        spellings = [" ".join(text.split()) for text in (cells.get(columns[0], ""), *aliases.splitlines())]
        usable = [
            text
            for text in dict.fromkeys(spellings)
            if 0 < len(text) <= LONGEST_SPELLING and text.isprintable()
        ]
        if usable[:1] == spellings[:1]:
            yield Skill(tuple(map(_marked, usable)))


def read_skill_file(data: bytes) -> list[Skill]:
    """Each skill once: O*NET repeats one for every occupation that uses it."""
    text = _text(data)
    delimiter = max(",\t;", key=text.partition("\n")[0].count)
    try:
        skills = list(_skills(csv.reader(StringIO(text, newline=""), delimiter=delimiter)))
    except csv.Error as error:
        raise Refusal("damaged", f"The file is not valid CSV: {error}.") from error
    if not skills:
        raise Refusal("empty", "The file has column names but no skills.")
    return list({skill_key(skill.name): skill for skill in skills}.values())
