"""Skills from the files that ESCO and O*NET publish, or from a spreadsheet of one's own."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from itertools import islice

import chardet

from extraction.refusal import Refusal
from extraction.skills import EXACT, RELATED, Skill, skill_key
from extraction.vocabulary import fold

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
_NAMES = "|".join(name for name, _ in _COLUMNS)
_HEADER = re.compile(rf'(?:^|[,;|\t])[ "]*(?:{_NAMES})[ "]*(?:$|[,;|\t])', re.I)
_TITLE_ROWS = 10
_STEM = 6  # letters that two forms of a word share


@dataclass
class SkillList:
    skills: list[Skill] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # each row that gave no skill, with the reason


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


def _stems(text: str) -> set[str]:
    """Words with a capital are names, and count whole: JavaScript is not a form of Java."""
    words = re.findall(r"[\w+#]+", re.sub(r"\s\(.*\)$", "", text))
    return {
        fold(word).removesuffix("s")[: _STEM if word.islower() else None] for word in words if word != "of"
    }


def is_same_skill(name: str, label: str, *, is_activity: bool = False) -> bool:
    """Whether one of ESCO's other labels only rewords the name.

    It also lists narrower and rival things there: "computer programming" has both OCaml and Visual Basic.
    Initials are no safer, since to an accountant "AR" is not augmented reality.
    """
    if skill_key(label) == skill_key(name) or _stems(label) == _stems(name):
        return True
    # "use hoists" for "operate hoists", but not "use Excel" for "use spreadsheets".
    products = {word for word in label.split() if not word.islower()} - set(name.split())
    return is_activity and not products and bool(_stems(label) & _stems(name.partition(" ")[2]))


def _skill(name: str, labels: list[str], cells: dict[str, str]) -> Skill:
    def spelling(label: str) -> str:
        is_activity = cells.get("skilltype", "").strip() != "knowledge"
        doubtful = "preferredlabel" in cells and not is_same_skill(name, label, is_activity=is_activity)
        return RELATED + label if doubtful else _marked(label)

    usable = (each for each in dict.fromkeys(labels) if each != name and not _problem(each))
    return Skill((_marked(name), *map(spelling, usable)))


def _problem(spelling: str) -> str:
    if not any(map(str.isalnum, spelling)):
        return "has no name"
    if len(spelling) > LONGEST_SPELLING:
        return f"is longer than {LONGEST_SPELLING} characters"
    return "" if spelling.isprintable() else "has characters that cannot be shown"


def _read(rows: Iterator[list[str]]) -> SkillList:
    numbered = enumerate(rows, start=1)
    # A spreadsheet may have a title above its header.
    headers = ([cell.strip().lower() for cell in row] for _, row in islice(numbered, _TITLE_ROWS))
    header, columns = next(
        ((header, pair) for header in headers for pair in _COLUMNS if pair[0] in header), ([], None)
    )
    if columns is None:
        raise Refusal(
            "unknown-columns",
            "The first row names no column of skills. Expected preferredLabel (ESCO), "
            "Example or Element Name (O*NET), or name and aliases.",
        )
    found = SkillList()
    by_key: dict[str, Skill] = {}
    for number, row in numbered:
        cells = dict(zip(header, row, strict=False))
        aliases = cells.get(columns[1], "").replace("|", "\n") if columns[1] else ""
        name, *labels = (
            " ".join(text.split()) for text in (cells.get(columns[0], ""), *aliases.splitlines())
        )
        if problem := _problem(name):
            found.dropped += [f"Row {number} {problem}."] if "".join(row).strip() else []
        elif (first := by_key.setdefault(skill_key(name), skill := _skill(name, labels, cells))) != skill:
            # O*NET repeats a skill for every occupation that uses it, which loses nothing.
            found.dropped.append(f"Row {number}, “{name}”, repeats “{first.name}”.")
    found.skills = list(by_key.values())
    return found


def read_skill_list(data: bytes) -> SkillList:
    text = _text(data)
    header = next(filter(_HEADER.search, text[:10_000].splitlines()), "")
    delimiter = max(",\t;|", key=header.count)
    try:
        found = _read(csv.reader(StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error as error:
        raise Refusal("damaged", f"The file is not valid CSV: {error}.") from error
    if not found.skills:
        raise Refusal("empty", "The file has column names but no skills.")
    return found


def read_skill_file(data: bytes) -> list[Skill]:
    """Each skill once."""
    return read_skill_list(data).skills
