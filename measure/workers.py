"""How the Celery workers do, in a real installation.

python -m measure.workers batch [--broker redis://...]    400 resumes, against `extract` on the same files
python -m measure.workers model                           calls in flight to a scripted server
python -m measure.workers memory                          the readers' memory over 4,000 resumes
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from django.db import connection

from measure.installation import MANAGE, manage, serving, write_resumes
from measure.slow_model import SlowModel

SINGLES = 10
LATENCY, CONCURRENCY = 2, 32


def batch(folder: Path, count: int, broker: str, pdfs: Sequence[Path]) -> None:
    write = partial(_write_copies, pdfs) if pdfs else write_resumes
    files = write(folder / "batch", range(count))
    first, *singles = write(folder / "singles", range(count, count + SINGLES + 1))
    write(folder / "busy", range(2 * count, 3 * count))
    extract = partial(manage, "extract", "--json", *files)
    before = _seconds(extract)
    with serving(folder, CELERY_BROKER_URL=broker):
        manage("import_resumes", "--opening", "First", "--wait", first)  # by then the workers are up
        read = _seconds(lambda: manage("import_resumes", "--opening", "Batch", "--wait", folder / "batch"))
        drawn = read + _seconds(lambda: _wait_until_none("recruiter_drawing"))
        after = _seconds(extract)
        alone = (before + after) / 2  # a shared machine's speed drifts
        print(f"{count} resumes: extract {before:.1f} s before and {after:.1f} s after")
        print(f"workers: {read:.1f} s, ratio {read / alone:.2f}")
        print(f"with every page drawn too: {drawn:.1f} s, ratio {drawn / alone:.2f}")

        command = [*MANAGE, "import_resumes", "--opening", "Busy", "--wait", str(folder / "busy")]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as sending:
            _wait_until(lambda: _count("recruiter_job") > SINGLES)
            waits = [_single_upload(file) for file in singles]
            print(
                f"{_count('recruiter_job')} of the second batch still waited after {SINGLES} single uploads"
            )
            sending.terminate()
        for name, times in zip(("facts", "page picture"), zip(*waits, strict=True), strict=True):
            print(f"a single upload's {name}: median {median(times):.2f} s, longest {max(times):.2f} s")


def model(folder: Path, count: int) -> None:
    write_resumes(folder / "batch", range(count))
    with SlowModel(LATENCY) as server:
        variables = {"VERBATIM_MODELS": "scripted", "VERBATIM_MODEL_CONCURRENCY": str(CONCURRENCY)}
        with serving(folder, OPENAI_BASE_URL=server.url, **variables):
            started = time.monotonic()
            manage("import_resumes", "--opening", "Batch", folder / "batch")
            _wait_until_none("recruiter_job WHERE queue = 'read'")
            read = time.monotonic()
            _wait_until_none("recruiter_job")
            print(f"first results for all {count} after {read - started:.0f} s")
            print(f"all {len(server.arrivals)} calls after {time.monotonic() - started:.0f} s")
    print(f"in flight: most {max(server.in_flight)}, median {median(server.in_flight):.0f}")


def memory(folder: Path, count: int) -> None:
    step = count // 8
    print("| resumes read | readers' process ids | megabytes of each |\n| --- | --- | --- |")
    with serving(folder):
        for done in range(0, count, step):
            write_resumes(folder / str(done), range(done, done + step))
            manage("import_resumes", "--opening", "Batch", "--wait", folder / str(done))
            readers = _readers()
            sizes = [each.memory_info().rss // 2**20 for each in readers]
            print(f"| {done + step} | {[each.pid for each in readers]} | {sizes} |", flush=True)


def _write_copies(pdfs: Sequence[Path], folder: Path, numbers: range) -> list[Path]:
    """Each ends in a comment of its own, so that none is a duplicate."""
    folder.mkdir()
    for number in numbers:
        (folder / f"{number:05}.pdf").write_bytes(
            pdfs[number % len(pdfs)].read_bytes() + b"\n%% %d\n" % number
        )
    return sorted(folder.iterdir())


def _single_upload(file: Path) -> tuple[float, float]:
    """Seconds from the file's arrival until its facts are stored, and until its first page is drawn."""
    from recruiter.display.pictures import open_picture
    from recruiter.intake import receiving
    from recruiter.intake.unpacking import Incoming
    from recruiter.models import Opening

    started = time.monotonic()
    sent = receiving.receive(Opening.objects.get(name="First"), [Incoming(file.name, file.read_bytes())])
    _wait_until(sent.uploads.filter(resume__status="read").exists)
    read = time.monotonic()
    resume = sent.uploads.get().resume
    assert resume
    open_picture(resume, 1).close()
    return read - started, time.monotonic() - started


def _readers() -> list[psutil.Process]:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--queues=read" in process.cmdline() and process.children():
                return process.children()
    raise LookupError("The read worker is not running.")


def _seconds(work: Callable[[], None]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def _count(rows: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {rows}")
        return int(cursor.fetchone()[0])


def _wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.05)


def _wait_until_none(rows: str) -> None:
    _wait_until(lambda: not _count(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["batch", "model", "memory"])
    parser.add_argument("--count", type=int, help="of resumes")
    parser.add_argument("--broker", default="", help="an empty Redis; the embedded broker by default")
    parser.add_argument(
        "--pdfs", type=Path, nargs="+", help="for a batch of copies of these, not of generated ones"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.what == "batch":
            batch(Path(scratch), options.count or 400, options.broker, options.pdfs)
        elif options.what == "model":
            model(Path(scratch), options.count or 200)
        else:
            memory(Path(scratch), options.count or 4000)


if __name__ == "__main__":
    main()
