"""The accuracy table of docs/accuracy.md, and a check that the reader still reaches it.

Usage: python -m measure.accuracy [--check] CORPUS SCORER

CORPUS has the folders `resumes` and `labels`. SCORER compares the lines of `extract --json` with the labels.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
_COLUMNS = ("f1", "verified_precision", "verified_recall")
_SLACK = 0.003  # OCR can differ by a character from one processor to another
Table = dict[str, dict[str, float]]


def measured(corpus: Path, scorer: Path) -> Table:
    no_model = {name: value for name, value in os.environ.items() if name != "VERBATIM_MODELS"}
    extract: list[str | Path] = [
        sys.executable,
        ROOT / "manage.py",
        "extract",
        "--json",
        *sorted((corpus / "resumes").iterdir()),
    ]
    lines = subprocess.run(extract, stdout=subprocess.PIPE, env=no_model, check=False).stdout
    score: list[str | Path] = [sys.executable, scorer, corpus / "labels", "--json"]
    table: Table = json.loads(subprocess.run(score, input=lines, stdout=subprocess.PIPE, check=True).stdout)
    return table


def documented() -> Table:
    row = re.compile(r"^\| (all|\w+: [\w -]+) \| \d+ \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|", re.M)
    rows = row.findall((ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8"))
    return {name: dict(zip(_COLUMNS, map(float, figures), strict=True)) for name, *figures in rows}


def shortfalls(now: Table, promised: Table) -> list[str]:
    if "all" not in promised:
        return ["docs/accuracy.md has no table to check against"]
    return [
        f"{row}: {column} is {now[row][column]}, and the docs say {figure}"
        for row, figures in promised.items()
        for column, figure in figures.items()
        if now[row][column] < figure - max(_SLACK, 1.01 / now[row]["labels"])
    ]


def wrong_shares(row: dict[str, float]) -> tuple[float, float]:
    """Of the verified facts, and of the unstable ones."""
    verified = 1 - row["verified_precision"]
    unstable = (
        (1 - row["precision"] - verified * (1 - row["flagged"])) / row["flagged"] if row["flagged"] else 0
    )
    return verified, unstable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--check", action="store_true", help="fail if a figure is below the documented one")
    arguments = parser.parse_args()

    table = measured(arguments.corpus, arguments.scorer)
    for name, row in table.items():
        print(
            f"| {name} | {row['labels']} | "
            + " | ".join(f"{row[c]:.3f}" for c in (*_COLUMNS, "flagged"))
            + " |"
        )
    print(
        "Wrong: about {:.0%} of verified facts, and {:.0%} of unstable ones.".format(
            *wrong_shares(table["all"])
        )
    )
    if arguments.check and (problems := shortfalls(table, documented())):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
