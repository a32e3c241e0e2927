"""What extraction costs with no model.

python -m measure.extract_speed FILE...     `manage.py extract` against a bare pdfplumber pass
python -m measure.extract_speed --long      a page of a 40-page CV against a page of a 4-page one
python -m measure.extract_speed --memory N  one process's memory over N resumes with different words
"""

import argparse
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase
from typing import NamedTuple

import psutil

from extraction.pipeline import extract, warm_up
from extraction.samples.generate import render
from extraction.samples.invent import invent
from extraction.samples.long_cv import long_cv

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


def compare_lengths(rounds: int) -> None:
    """Forty pages on each side in a round. Every CV is new, so that no cache favours a side."""
    warm_up()
    extract(long_cv(4))
    seconds: dict[int, list[float]] = {4: [], 40: []}
    characters = dict.fromkeys(seconds, 0)
    for number in range(1, rounds + 1):
        for pages, times in seconds.items():
            files = [long_cv(pages, seed=1000 * number + 5 * pages * n) for n in range(40 // pages)]
            start = time.process_time()
            characters[pages] += sum(len(extract(data).document.text) for data in files)
            times.append((time.process_time() - start) / 40)
    print(f"processor time in one warm process, median of {rounds} rounds")
    for pages, times in seconds.items():
        length = characters[pages] // (40 * rounds)
        print(f"{pages:2} pages: {1000 * median(times):5.1f} ms a page of {length:,} characters")
    ratio = median(long / short for short, long in zip(*seconds.values(), strict=True))
    print(f"ratio: {ratio:.2f} for a page, {ratio * characters[4] / characters[40]:.2f} for a character")


def _varied_resume(seed: int) -> bytes:
    """The generator's own vocabulary is small, and would hide a cache that keeps every word."""
    random, person = Random(seed), invent(seed)

    def words(count: int) -> str:
        return " ".join("".join(random.choices(ascii_lowercase + "aeiou" * 3, k=7)) for _ in range(count))

    jobs = tuple(
        replace(job, organisation=words(2).title(), details=(*job.details, words(25))) for job in person.jobs
    )
    person = replace(person, name=words(2).title(), jobs=jobs, summary=words(60))
    return render(person, seed, producer=random.choice(["reportlab"] * 3 + ["docx", "html", "txt"])).data


def watch_memory(count: int) -> None:
    warm_up()
    # Made in another process, so that only the reader's memory is seen.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for done in range(1, count + 1):
            extract(pool.apply(_varied_resume, [done]))
            if done % max(count // 10, 1) == 0:
                resident = psutil.Process().memory_info().rss / 2**20
                print(f"{done:6} resumes: {resident:6.1f} MB, {sys.getallocatedblocks():,} Python blocks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="FILE", help="PDFs that need no OCR")
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--memory", type=int, default=0, metavar="N")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not (options.files or options.long or options.memory):
        parser.error("give files, --long or --memory")
    if options.files:
        compare(options.files, options.rounds)
    if options.long:
        compare_lengths(options.rounds)
    if options.memory:
        watch_memory(options.memory)


if __name__ == "__main__":
    main()
