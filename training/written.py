"""Examples from the marked-up resumes in `training/resumes`, whose format is in its README."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from extraction.claims import Kind, Topic
from extraction.dates import find_periods
from extraction.reading.draft import normalise
from extraction.trained.tags import Opening
from extraction.trained.tokens import cut
from training.examples import Mark

FOLDER = Path(__file__).parent / "resumes"

_FIELDS = {
    "employer": Kind.JOB_EMPLOYER,
    "title": Kind.JOB_TITLE,
    "school": Kind.EDUCATION_INSTITUTION,
    "degree": Kind.EDUCATION_DEGREE,
    "start": Kind.JOB_START,
    "end": Kind.JOB_END,
}
_OPENINGS = {"@entry": Opening.NEW_ENTRY, "@role": Opening.NEW_ROLE}
_MARKUP = re.compile(r"(\{[a-z]+\||\}|\*\*|__|(?:^| )>>(?: |$))")
_PREFIX = re.compile(r"(?:(##|#|-) )?(.*)")


class Word(NamedTuple):
    text: str
    spaced: bool
    bold: bool
    italic: bool
    mark: Mark | None


class Row(NamedTuple):
    cells: list[list[Word]]
    prefix: str  # "#", "##", "-" or nothing
    topic: Topic
    after_gap: bool


@dataclass(slots=True)
class Written:
    language: str
    rows: list[Row] = field(default_factory=list)


def load_written(folder: Path = FOLDER) -> Iterator[Written]:
    for path in sorted(folder.glob("*.txt")):
        for text in re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))[1:]:
            yield _Parser().parse(text)


class _Parser:
    def __init__(self) -> None:
        self._opening, self._entry = Opening.SAME_ENTRY, 0
        self._name = Mark(Kind.NAME)  # one for all, since a name may be set on two lines

    def parse(self, text: str) -> Written:
        language, *lines = text.split("\n")
        resume, topic, after_gap = Written(language.strip()), Topic.CONTACT, False
        for line in map(str.strip, lines):
            if line in _OPENINGS:
                self._opening, self._entry = _OPENINGS[line], self._entry + 1
            elif re.fullmatch("@[a-z]+", line):
                topic = Topic(line[1:])
            elif line and (parts := _PREFIX.fullmatch(_with_open_end(line))):
                if cells := [cell for cell in self._cells(parts[2]) if cell]:
                    resume.rows.append(Row(cells, parts[1] or "", topic, after_gap))
                after_gap = False
            else:
                after_gap = True
        return resume

    def _cells(self, text: str) -> list[list[Word]]:
        cells: list[list[Word]] = [[]]
        bold = italic = spaced = False
        mark = None
        for part in filter(None, _MARKUP.split(text)):
            if not _MARKUP.fullmatch(part):
                part = normalise(part)
                for word, start, _ in cut(part):
                    cells[-1].append(
                        Word(word, part[start - 1].isspace() if start else spaced, bold, italic, mark)
                    )
                spaced = part[-1:].isspace()
            elif part.strip() == ">>":
                cells.append([])
            elif part in ("**", "__"):
                bold, italic = bold ^ (part == "**"), italic ^ (part == "__")
            else:
                mark = None if part == "}" else self._mark(part[1:-1])
        return cells

    def _mark(self, name: str) -> Mark:
        if name not in _FIELDS:
            return self._name if name == Kind.NAME else Mark(Kind(name))
        opening, self._opening = self._opening, Opening.SAME_ENTRY
        return Mark(_FIELDS[name], self._entry, opening)


def _with_open_end(line: str) -> str:
    """In "since 2019", the word "since" is the quote for the end."""
    found = re.search(r"(?<![|\w])(\w+) \{start\|([^}]+)\}", line)
    if found and "{end|" not in line and any(p.open_ended for p in find_periods(f"{found[1]} {found[2]}")):
        return f"{line[: found.start(1)]}{{end|{found[1]}}}{line[found.end(1) :]}"
    return line
