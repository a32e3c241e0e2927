"""Runs with retries, for callers that have no task queue to retry for them."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from extraction.claims import Failure, Reading
from extraction.document import Document
from extraction.llm import failures
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.llm.reader import read_with_model

_Result = TypeVar("_Result")
_PAUSES = (0.5, 2.0)  # seconds before each further attempt, unless the server names a time
_LONGEST_PAUSE = 30.0


def make_runs(
    document: Document, spacy_readings: Sequence[Reading], endpoint: Endpoint
) -> tuple[ModelRun, ...]:
    """All the planned runs at once."""
    numbers = range(1, endpoint.runs + 1)
    attempts = [partial(read_with_model, document, spacy_readings, endpoint, run) for run in numbers]
    with ThreadPoolExecutor(max(endpoint.runs, 1)) as pool:
        return tuple(pool.map(with_retries, attempts))


def with_retries(attempt: Callable[[], ModelRun]) -> ModelRun:
    return retried(attempt, lambda run: run.reading.failure)


def retried(attempt: Callable[[], _Result], failure_of: Callable[[_Result], Failure | None]) -> _Result:
    result = attempt()
    for usual in _PAUSES:
        failure = failure_of(result)
        # Someone is waiting, and a model that was too slow once will be too slow again.
        if failure is None or not failure.passing or failure == failures.TIMEOUT:
            break
        pause = usual if failure.retry_after is None else failure.retry_after
        if pause > _LONGEST_PAUSE:
            break
        time.sleep(pause)
        result = attempt()
    return result
