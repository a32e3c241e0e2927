"""Extracts many files on every core. No file, however it fails, stops the others."""

import logging
import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

from extraction.claims import Failure
from extraction.document import Notice
from extraction.facts import Fact
from extraction.llm.endpoint import Endpoint
from extraction.pipeline import extract, warm_up
from extraction.reading.sniff import MAX_FILE_SIZE
from extraction.refusal import Refusal

logger = logging.getLogger(__name__)

_Done = TypeVar("_Done")
READING_LIMIT = 600.0  # seconds for one file; a long scan needs minutes
_MODEL_CALLS = 10  # time-outs' worth of waiting for a model, since a long resume takes several calls
_AHEAD = 16  # files started for each worker, so that a slow one holds up neither cores nor much memory
_ASK = "Ask for another copy."


@dataclass(frozen=True, slots=True)
class Result:
    """What is printed of an extraction. A whole `Document` would be slow to send between processes."""

    text: str
    notices: tuple[Notice, ...]
    facts: tuple[Fact, ...]
    failures: tuple[Failure, ...]  # of model runs


def extract_files(paths: Sequence[str], endpoint: Endpoint | None) -> Iterator[Result | Refusal]:
    """One outcome for each path, in the order given."""
    return map_files(partial(_result, endpoint), paths, endpoint)


def map_files(
    work: Callable[[bytes], _Done], paths: Sequence[str], endpoint: Endpoint | None
) -> Iterator[_Done | Refusal]:
    """`work` on each file's contents. It may raise `Refusal`, and has longer where it waits for a model."""
    workers = max(min(len(paths), _cores()), 1)
    limit = READING_LIMIT + (_MODEL_CALLS * endpoint.timeout if endpoint else 0)
    if multiprocessing.get_start_method() == "fork":
        warm_up()  # once, for all of them
    pool = ProcessPool(workers, initializer=_keep_off_stdout)
    started: deque[Future[_Done | Refusal]] = deque()
    try:
        for path in paths:
            started.append(pool.schedule(_work_on, [work, path], timeout=limit))
            if len(started) >= _AHEAD * workers:
                yield _outcome(started.popleft())
        while started:
            yield _outcome(started.popleft())
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _keep_off_stdout() -> None:
    """Standard output carries results, and native libraries print there."""
    os.dup2(2, 1)


def _work_on(work: Callable[[bytes], _Done], path: str) -> _Done | Refusal:
    try:
        return work(_contents(Path(path)))
    except Refusal as refusal:
        return refusal


def _result(endpoint: Endpoint | None, data: bytes) -> Result:
    extraction = extract(data, endpoint)
    document, checked = extraction.document, extraction.checked
    failures = tuple(run.reading.failure for run in extraction.runs if run.reading.failure)
    return Result(document.text, document.notices + checked.notices, checked.facts, failures)


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise Refusal("unopened", f"The file cannot be opened: {error.strerror}.") from None
    if len(data) > MAX_FILE_SIZE:
        raise Refusal("too-large", f"The file is over {MAX_FILE_SIZE // 2**20} MB. Ask for a smaller copy.")
    return data


def _outcome(future: Future[_Done | Refusal]) -> _Done | Refusal:
    error = future.exception()
    if error is None:
        return future.result()
    if isinstance(error, TimeoutError):
        return Refusal("too-slow", f"Reading the file took too long. {_ASK}")
    if isinstance(error, ProcessExpired):
        return Refusal("crashed", f"The file crashed the reader. {_ASK}")
    # The exception's message may quote the resume.
    logger.error("Extraction raised %s", type(error).__name__)
    return Refusal(
        "failed", f"Verbatim met an error of its own on this file ({type(error).__name__}). {_ASK}"
    )
