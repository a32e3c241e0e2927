import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model_server import ModelServer
from tests.support.pointing import points

MANAGE = Path(__file__).parents[3] / "manage.py"
RESUME = "Maren Okafor\n\nEXPERIENCE\nClerk, Tern Ltd\nJune 2012 - May 2020\n- Ran payroll for the plant.\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "cv.txt").write_text(RESUME)

    def ask(*arguments, **environment):
        command = [sys.executable, MANAGE, "ask", *arguments]
        environment = (
            os.environ | {"VERBATIM_DATA_DIR": str(tmp_path / "data"), "VERBATIM_MODELS": ""} | environment
        )
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return ask


def test_it_prints_a_line_for_each_file_and_asks_the_model_only_what_code_cannot_answer(run):
    questions = ["--question", "Has run payroll", "--question", "5 years as a clerk", "--question", "CPA"]
    with ModelServer(points({"Has run payroll": "Ran payroll"})) as server:
        done = run(
            "--json", *questions, "cv.txt", "gone.pdf", OPENAI_BASE_URL=server.url, VERBATIM_MODELS="scripted"
        )

    read, refused = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, read["status"], refused["status"], refused["answers"]) == (
        1,
        "read",
        "refused",
        [],
    )
    assert [(each["finding"], each["runs"]) for each in read["answers"]] == [
        ("found", {"agree": 3, "of": 3}),
        ("found", None),
        ("not-found", None),
    ]
    quote = read["answers"][0]["quotes"][0]
    assert (quote["quote"], quote["entry"], quote["end"] - quote["start"]) == (
        "Ran payroll for the plant.",
        "job-1",
        26,
    )
    assert len(server.requests) == 3
    assert "CPA" not in server.requests[0].prompt


def test_without_the_encoder_it_answers_and_says_what_is_missing(run, tmp_path):
    done = run("--question", "Has run payroll", "cv.txt", HF_HUB_CACHE=str(tmp_path / "empty"))

    assert done.returncode == 0
    assert 'Has run payroll: found.\n    "Ran payroll for the plant." (job-1)' in done.stdout
    assert "The encoder has not been fetched" in done.stderr


def test_a_question_that_cannot_be_asked_is_explained(run):
    done = run("--question", "At most 3 years of experience", "cv.txt")

    assert (done.returncode, done.stdout) == (1, "")
    assert "no maximum" in done.stderr
