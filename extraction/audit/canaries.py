"""Fixed fictional resumes, for asking a model the very same thing on another day.

They go to the model as they are, so that a change in our own parsing or masking is not taken for drift.
"""

from functools import cache, partial
from pathlib import Path

from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.llm.excerpt import Part


@cache
def canaries() -> dict[str, str]:
    paths = sorted(Path(__file__).with_name("canary_resumes").glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8").strip() for path in paths}


def read_canary(name: str, endpoint: Endpoint, run: int) -> ModelRun:
    from extraction.llm.reader import read_parts
    from extraction.llm.runs import with_retries

    return with_retries(partial(read_parts, [Part(canaries()[name], line=0)], endpoint, run))
