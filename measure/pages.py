"""How quickly the grid, search and the resume page answer over HTTP, in a real installation.

python -m measure.pages [--stored 50000] [--requests 60] [--folder PATH]
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from measure.installation import manage, processor_time, serving, write_resumes

APPLICANTS = 400
WARM_UP = 10  # requests that are not counted
OPENING = "Benchmark"
COLUMNS = [
    ("skill", "Python"),
    ("skill", "Go"),
    ("certification", "Kubernetes"),
    ("language", "German"),
    ("degree", "Bachelor"),
    ("title", "Senior Backend Engineer"),
    ("location", "Leeds OR Manchester"),
    ("search", '"code review" OR mentor*'),
]
# From words that few resumes have to words that most have.
QUERIES = [
    "phlebotomy",
    "C++",
    "aws",
    '"test coverage"',
    '"cutting deployment time"',
    "skill:python AND (k8s OR terraform) NOT intern",
    "(python OR java OR sql OR excel) AND (aws OR azure OR docker OR linux) NOT (intern OR student)",
    'title:"staff engineer"',
    "manag*",
    "разработчик",
    "開発",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stored", type=int, default=APPLICANTS, help="copy the resumes up to this many")
    parser.add_argument("--requests", type=int, default=60, help="for each page")
    parser.add_argument("--folder", type=Path, help="keep the installation here, and use it again next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving(options.folder or Path(scratch)) as address:
        from measure import page_data  # its models need the settings

        if not page_data.has_opening(OPENING):
            write_resumes(Path(scratch) / "resumes", range(APPLICANTS))
            manage("import_resumes", "--opening", OPENING, "--wait", Path(scratch) / "resumes")
        page_data.leave_copies_unindexed()
        page_data.wait_until_idle()
        stored = page_data.copy_up_to(options.stored)
        cookie, pages = page_data.prepare(OPENING, COLUMNS, QUERIES)
        print(f"{stored:,} resumes stored, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before")
        print("| Page | Median | 95th percentile | Mean processor time |\n| --- | --- | --- | --- |")
        for name, paths in pages.items():
            addresses = [f"{address}{path}?{urlencode(query)}" for path, query in paths]
            _times(addresses, cookie, WARM_UP)
            used = processor_time("gunicorn|postgres")
            times = _times(addresses, cookie, options.requests)
            figures = (
                median(times),
                quantiles(times, n=20)[-1],
                (processor_time("gunicorn|postgres") - used) / len(times),
            )
            print(f"| {name} |", *(f"{each:.0f} ms |" for each in figures), flush=True)
        print(f"load {os.getloadavg()[0]:.1f} after")


def _times(addresses: Sequence[str], cookie: str, requests: int) -> list[float]:
    """Milliseconds to the last byte, one request at a time."""
    times = []
    for address in islice(cycle(addresses), requests):
        started = time.perf_counter()
        with urlopen(Request(address, headers={"Cookie": cookie})) as response:
            response.read()
            if "/login/" in response.url:
                sys.exit("The benchmark's session was refused.")
        times.append((time.perf_counter() - started) * 1000)
    return times


if __name__ == "__main__":
    main()
