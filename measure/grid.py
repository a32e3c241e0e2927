"""What the grid costs with 20 columns, at 400 applicants and at 4,000, in a real installation.

python -m measure.grid [--read 40] [--requests 40] [--folder PATH]
"""

import argparse
import os
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.request import Request, urlopen

from measure.installation import manage, processor_time, serving, write_resumes
from measure.pages import COLUMNS as KEYWORD_COLUMNS

OPENING = "Benchmark"
SIZES = (400, 4000)
WARM_UP = 6  # requests that are not counted
IN_PLAIN_WORDS = [
    "Has mentored or trained colleagues",
    "Has built or run cloud infrastructure",
    "Has written automated tests",
    "Has reduced costs",
    "Has managed a budget",
    "Has worked with customers",
    "Has migrated a database",
    "At least 5 years of experience",
    "At least 3 years as an engineer",
    "In a job since 2024",
    "Bachelor's degree or higher",
    "Master's degree",
]
NEW_QUESTION = "Has supervised or managed people"
SERVER = "gunicorn|postgres"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--read", type=int, default=40, choices=(20, 40, 100, 400), help="the rest are copies"
    )
    parser.add_argument("--requests", type=int, default=40, help="for each page")
    parser.add_argument("--folder", type=Path, help="an empty folder to keep the installation in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving(options.folder or Path(scratch)) as site:
        from measure import page_data  # its models need the settings

        write_resumes(Path(scratch) / "resumes", range(options.read))
        manage("import_resumes", "--opening", OPENING, "--wait", Path(scratch) / "resumes")
        page_data.wait_until_idle()
        page_data.add_columns(OPENING, [*KEYWORD_COLUMNS, *(("question", text) for text in IN_PLAIN_WORDS)])
        print(
            "| Applicants | Page | Median | 95th percentile | Processor time | Queries |\n"
            + "| --- " * 6
            + "|"
        )
        for size in SIZES:
            page_data.grow(size, with_passages=size == SIZES[0])
            cookie, pages = page_data.grid_pages(OPENING)
            for name, (paths, headers) in pages.items():
                requests = [Request(site + path, headers={"Cookie": cookie, **headers}) for path in paths]
                _times(requests, WARM_UP)
                used = processor_time(SERVER)
                times = [last for _, last in _times(requests, options.requests)]
                figures = (
                    median(times),
                    quantiles(times, n=20)[-1],
                    (processor_time(SERVER) - used) / len(times),
                )
                queries = page_data.count_queries(paths[0], headers)
                print(
                    f"| {size:,} | {name} |",
                    *(f"{each:.0f} ms |" for each in figures),
                    queries,
                    "|",
                    flush=True,
                )
            if size == SIZES[0]:
                used, seconds = (
                    processor_time("celery|postgres"),
                    page_data.time_to_answer(OPENING, NEW_QUESTION),
                )
                spent = (processor_time("celery|postgres") - used) / 1000
        print(f"A new question over {SIZES[0]}: {seconds:.1f} s, and {spent:.1f} s of processor time")
        for format, path in page_data.exports(OPENING).items():
            used = processor_time(SERVER)
            ((first, last),) = _times([Request(site + path, headers={"Cookie": cookie})], 1)
            print(
                f"{format} of {SIZES[-1]:,}: the first byte after {first:.0f} ms,",
                f"the last after {last / 1000:.1f} s,",
                f"{(processor_time(SERVER) - used) / 1000:.1f} s of processor time",
                flush=True,
            )
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")


def _times(requests: list[Request], count: int) -> list[tuple[float, float]]:
    """Milliseconds to the first byte and to the last, one request at a time."""
    times = []
    for request in islice(cycle(requests), count):
        started = time.perf_counter()
        with urlopen(request) as response:
            assert "/login/" not in response.url
            response.read(1)
            first = time.perf_counter()
            response.read()
        times.append(((first - started) * 1000, (time.perf_counter() - started) * 1000))
    return times


if __name__ == "__main__":
    main()
