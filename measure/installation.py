"""A real `serve` for a benchmark, and generated resumes to send it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import django
import psutil

from extraction.samples.generate import generate

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


@contextmanager
def serving(folder: Path, **variables: str) -> Iterator[str]:
    """Gives its address, with Django set up in this process on the same database."""
    # Never the developer's own database, broker or model.
    for name in [name for name in os.environ if re.match("VERBATIM_|OPENAI_|CELERY_|DATABASE_URL", name)]:
        del os.environ[name]
    os.environ.update(
        variables, VERBATIM_DATA_DIR=str(folder / "data"), DJANGO_SETTINGS_MODULE="recruiter.settings"
    )
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "serve.log"
    with log.open("w") as output:
        server = subprocess.Popen([*MANAGE, "serve", "--port", "0"], stdout=output, stderr=output)
    try:
        while not (started := re.search(r"running at (http://[\d.]+:\d+)", log.read_text())):
            if server.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        django.setup()
        yield started[1]
    finally:
        server.terminate()
        server.wait()


def manage(*arguments: str | Path) -> None:
    subprocess.run([*MANAGE, *arguments], check=True, stdout=subprocess.DEVNULL)


def processor_time(programs: str) -> float:
    """Milliseconds so far in our processes that match this pattern. Other load changes it little."""
    seconds = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if re.search(programs, " ".join(process.cmdline())):
                seconds += sum(process.cpu_times()[:4])  # with that of children that have ended
    return seconds * 1000


def write_resumes(folder: Path, seeds: range) -> list[Path]:
    folder.mkdir()
    with ProcessPoolExecutor() as pool:
        for name, data in pool.map(_resume, seeds, chunksize=20):
            (folder / name).write_bytes(data)
    return sorted(folder.iterdir())


def _resume(seed: int) -> tuple[str, bytes]:
    """Half are programmers, so that many cells of a grid hold a quote."""
    language = {0: "ru", 10: "ja"}.get(seed % 20, "en")
    sample = generate(seed, language=language, trade="programmer" if seed % 2 else None)
    return sample.name, sample.data
