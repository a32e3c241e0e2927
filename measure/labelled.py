"""A folder of resumes with labels: `resumes/`, and `labels/` with one JSON file for each resume."""

import json
from argparse import SUPPRESS, ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from extraction.claims import Kind
from extraction.output import Json
from measure.scoring import Figures, outcomes

_CONTACT = (Kind.NAME, Kind.EMAIL, Kind.PHONE)


@dataclass(frozen=True, slots=True)
class Score:
    figures: Mapping[str, float]
    missed: Counter[str]  # by file, kind and value
    wrong: Counter[str]


@dataclass(frozen=True, slots=True)
class Corpus:
    folder: Path

    def resumes(self, names: Iterable[str] = ()) -> list[Path]:
        """All of them, unless some are named."""
        return [self.folder / "resumes" / name for name in names] or sorted(self.folder.glob("resumes/*"))

    def labels(self, resume: Path) -> Json:
        return dict(json.loads((self.folder / "labels" / f"{resume.stem}.json").read_text(encoding="utf-8")))

    def score(self, facts: Mapping[Path, list[Json]], *, contact: bool = True) -> Score:
        """Without `contact`, only what a model is shown counts."""
        scored = [
            (resume.name, outcome)
            for resume, own in facts.items()
            for outcome in outcomes(self.labels(resume), own)
            if contact or outcome.kind not in _CONTACT
        ]
        return Score(
            asdict(Figures.of([outcome for _, outcome in scored])),
            Counter(f"{file} {kind} {label}" for file, (kind, label, fact) in scored if not fact),
            Counter(
                f"{file} {kind} {fact['value']}" for file, (kind, label, fact) in scored if fact and not label
            ),
        )


def corpus_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, metavar="FOLDER")
    # Command lines that name a scoring script keep working. The scorer is built in.
    parser.add_argument("script", nargs="?", help=SUPPRESS)
    return parser


def print_table(*rows: Iterable[object]) -> None:
    """As Markdown, the first row being the heading."""
    head, *body = ([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)
    for row in (head, ["---"] * len(head), *body):
        print(f"| {' | '.join(row)} |")
