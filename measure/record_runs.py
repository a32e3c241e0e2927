"""Keeps a model's runs over resumes, so that `measure.model_table` can be worked out again without the model.

Usage: python -m measure.record_runs RUNS_FOLDER BASE_URL MODEL FILE...

A run that is in the folder is not made again. The key is taken from OPENAI_API_KEY.
"""

import json
import os
from argparse import ArgumentParser
from pathlib import Path

from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.llm.failures import OF_THE_MODEL
from extraction.llm.reader import read_with_model
from extraction.pipeline import run_readers
from extraction.reading.formats import read_document
from extraction.serialise import from_json, to_json


def recorded(folder: Path, resume: Path) -> list[ModelRun]:
    """Runs 1, 2, 3 and so on, as far as they go without a gap."""
    runs: list[ModelRun] = []
    while (path := _path(folder, resume, len(runs) + 1)).exists():
        runs.append(from_json(ModelRun, json.loads(path.read_text(encoding="utf-8"))))
    return runs


def _path(folder: Path, resume: Path, run: int) -> Path:
    return folder / f"{resume.name}.{run}.json"


def record(folder: Path, resume: Path, endpoint: Endpoint) -> None:
    missing = range(len(recorded(folder, resume)) + 1, endpoint.runs + 1)
    if not missing:
        return
    document = read_document(resume.read_bytes())
    readings = run_readers(document)
    for number in missing:
        run = read_with_model(document, readings, endpoint, number)
        failure = run.reading.failure
        # A reply that is cut off or malformed is the model's doing, and counts. A server's fault is not.
        if failure and failure not in OF_THE_MODEL:
            raise SystemExit(failure.message)
        _path(folder, resume, number).write_text(json.dumps(to_json(run)), encoding="utf-8")
        outcome = failure.code if failure else f"{len(run.reading.claims)} claims"
        print(f"{resume.name} run {number}: {outcome}, {run.reply_tokens} tokens, {run.seconds:.0f} s")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("base_url")
    parser.add_argument("model")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=6, help="two sets of three show run-to-run change")
    parser.add_argument("--context", type=int, default=8192, help="about half of it caps the reply")
    arguments = parser.parse_args()
    endpoint = Endpoint(
        arguments.base_url,
        (arguments.model,),
        api_key=os.environ.get("OPENAI_API_KEY", ""),
        runs=arguments.runs,
        timeout=3600,
        context=arguments.context,
    )
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for resume in arguments.files:
        record(arguments.folder, resume, endpoint)


if __name__ == "__main__":
    main()
