"""The tables of docs/accuracy.md: how well the facts found with no model match a folder's labels.

FOLDER has the folders `resumes` and `labels`.
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from functools import cache
from pathlib import Path

from extraction.claims import Kind, Reading
from extraction.document import Document
from extraction.nlp.rules import read_with_rules
from extraction.output import Json, fact_json
from extraction.pipeline import cross_check, run_readers
from extraction.reading.formats import read_document
from extraction.refusal import Refusal
from extraction.trained import WEIGHTS
from extraction.trained.reader import TrainedReader
from measure.labelled import Corpus, corpus_parser, print_table
from measure.scoring import Figures, Outcome, outcomes

_DOCS = Path(__file__).parent.parent / "docs" / "accuracy.md"
_HEADING = ("", "labels", "F1", "precision of verified facts", "labelled facts that are verified", "flagged")
_CHECKED_ROW = "The corpus"
_SLACK = 0.005  # OCR and the networks' sums can differ a little from one processor to another
_BOTH = "all"


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--folds", type=Path, help="read each file with the network that never saw its fold")
    parser.add_argument("--only", nargs="+", metavar="FOLD", help="of the folds, only these")
    parser.add_argument("--misses", action="store_true", help="list every wrong and missed value")
    parser.add_argument(
        "--check", action="store_true", help="fail if a figure is below the corpus's in the docs"
    )
    arguments = parser.parse_args()
    corpus, folds = Corpus(arguments.corpus), folds_in(arguments.folds) if arguments.folds else {}
    paths = [
        path for path in corpus.resumes() if not arguments.only or folds.get(path.stem) in arguments.only
    ]
    if not paths:
        parser.error(f"There are no such resumes in {arguments.corpus / 'resumes'}.")

    rows: defaultdict[str, list[Outcome]] = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        found = pool.map(_facts, paths, [folds.get(path.stem) for path in paths])
        for path, facts in zip(paths, found, strict=True):
            labels = corpus.labels(path)
            for reader, own in facts.items():
                for outcome in outcomes(labels, own):
                    for row in _rows(path, labels, outcome, folds) if reader == _BOTH else [reader]:
                        rows[row].append(outcome)
                    if arguments.misses and reader == _BOTH and not outcome.is_right:
                        print(path.name, outcome, file=sys.stderr)
    print_table(_HEADING, *((row, *astuple(Figures.of(rows[row]))) for row in sorted(rows)))
    if arguments.check and (problems := list(shortfalls(Figures.of(rows[_BOTH]), _DOCS.read_text("utf-8")))):
        sys.exit("\n".join(problems))


def shortfalls(now: Figures, docs: str) -> Iterator[str]:
    row = re.search(rf"(?m)^\| {_CHECKED_ROW}[^|]*\| [\d,]+ \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|", docs)
    if not row:
        yield "docs/accuracy.md has no row to check against"
    for name, figure, promised in zip(
        _HEADING[2:], astuple(now)[1:], row.groups() if row else (), strict=False
    ):
        if figure < float(promised) - _SLACK:
            yield f"{name} is {figure}, and the docs say {promised}"


def folds_in(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["file"]: row["fold"] for row in csv.DictReader(file, delimiter="\t")}


def _rows(path: Path, labels: Json, outcome: Outcome, folds: Mapping[str, str]) -> list[str]:
    kind = Kind(outcome.kind)
    return [
        _BOTH,
        f"fact: {f'{kind.entry_type} dates' if kind.is_date else kind}",
        f"language: {'English' if labels['language'] == 'en' else 'other'}",
        f"layout: {labels['layout']}",
        *([f"fold: {folds[path.stem]}"] if path.stem in folds else []),
    ]


def _facts(path: Path, fold: str | None) -> dict[str, list[Json]]:
    """By both readers and by each alone. A refused file has none, so all its labels count as missed."""
    try:
        document = read_document(path.read_bytes())
    except Refusal:
        return {_BOTH: []}
    readings = (
        (read_with_rules(document), network_without(fold).read(document)) if fold else run_readers(document)
    )
    alone = {f"reader: {reading.name} alone": _checked(document, [reading]) for reading in readings}
    return {_BOTH: _checked(document, readings), **alone}


def _checked(document: Document, readings: Sequence[Reading]) -> list[Json]:
    return [fact_json(fact) for fact in cross_check(document, readings).facts]


@cache
def network_without(fold: str) -> TrainedReader:
    return TrainedReader([WEIGHTS / f"network-{fold}.onnx"])


if __name__ == "__main__":
    main()
