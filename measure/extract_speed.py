"""How long `manage.py extract` takes, against a bare pdfplumber pass over the same PDFs.

python -m measure.extract_speed FILE...
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

_MANAGE = Path(__file__).parents[1] / "manage.py"
_BARE_PASS = """
import sys, pdfplumber
for path in sys.argv[1:]:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_words()
"""


class Timing(NamedTuple):
    wall: float
    processor: float  # of the process and all its children


def _processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _time(command: list[str]) -> Timing:
    no_model = {name: value for name, value in os.environ.items() if name != "VERBATIM_MODELS"}
    wall, processor = time.perf_counter(), _processor_time()
    subprocess.run(command, env=no_model, stdout=subprocess.DEVNULL, check=True)
    return Timing(time.perf_counter() - wall, _processor_time() - processor)


def compare(files: list[str], rounds: int) -> None:
    sides = {
        "pdfplumber": [sys.executable, "-c", _BARE_PASS, *files],
        "extract": [sys.executable, str(_MANAGE), "extract", "--json", *files],
    }
    timings: dict[str, list[Timing]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, command in sides.items():
            timings[name].append(_time(command))
    print(f"{len(files)} files, start-up included, median of {rounds} rounds, in seconds")
    medians = {name: Timing(*map(median, zip(*runs, strict=True))) for name, runs in timings.items()}
    for name, (wall, processor) in medians.items():
        each = " ".join(f"{run.wall:.2f}" for run in timings[name])
        print(f"{name:<12} wall {wall:5.2f}   processor {processor:5.2f}   each round: {each}")
    bare, ours = medians.values()
    print(
        f"{'ratio':<12} wall {ours.wall / bare.wall:5.2f}   processor {ours.processor / bare.processor:5.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help="PDFs that need no OCR")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    compare(options.files, options.rounds)


if __name__ == "__main__":
    main()
