"""A folder of resumes with labels, and the script that scores facts against them.

The folder has `resumes/` and `labels/`, with one JSON file for each resume. The script is called as
`SCRIPT LABELS --json --misses`, with the lines of `extract --json` on its standard input.
"""

import json
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.claims import Kind
from extraction.output import Json

_CONTACT = {"name": Kind.NAME, "emails": Kind.EMAIL, "phones": Kind.PHONE}


@dataclass(frozen=True, slots=True)
class Score:
    figures: Mapping[str, float]
    missed: Counter[str]  # by file, kind and value
    wrong: Counter[str]


@dataclass(frozen=True, slots=True)
class Corpus:
    folder: Path
    script: Path

    def resumes(self, names: Iterable[str] = ()) -> list[Path]:
        """All of them, unless some are named."""
        return [self.folder / "resumes" / name for name in names] or sorted(self.folder.glob("resumes/*"))

    def labels(self, resume: Path) -> Json:
        return dict(json.loads((self.folder / "labels" / f"{resume.stem}.json").read_text(encoding="utf-8")))

    def score(self, facts: Mapping[Path, list[Json]], *, contact: bool = True) -> Score:
        """Without `contact`, only what a model is shown counts."""
        left_out = {} if contact else _CONTACT
        lines = [
            json.dumps({"file": resume.name, "facts": [f for f in own if f["kind"] not in left_out.values()]})
            for resume, own in facts.items()
        ]
        with TemporaryDirectory() as folder:
            for resume in facts:
                labels = self.labels(resume) | dict.fromkeys(left_out)
                Path(folder, f"{resume.stem}.json").write_text(json.dumps(labels))
            command = [sys.executable, str(self.script), folder, "--json", "--misses"]
            done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True)
        misses = [line.split("\t", 3) for line in done.stderr.splitlines()]
        return Score(
            json.loads(done.stdout)["all"],
            Counter(f"{file} {kind} {value}" for file, kind, how, value in misses if how == "missed"),
            Counter(f"{file} {kind} {value}" for file, kind, how, value in misses if how != "missed"),
        )


def corpus_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("script", type=Path)
    return parser


def print_table(*rows: Iterable[object]) -> None:
    """As Markdown, the first row being the heading."""
    head, *body = ([f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)
    for row in (head, ["---"] * len(head), *body):
        print(f"| {' | '.join(row)} |")
