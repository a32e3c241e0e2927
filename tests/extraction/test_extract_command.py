import json
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import termios
import threading
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from extraction import batch
from extraction.refusal import Refusal
from tests.support.model_server import ModelServer, error, says

ROOT = Path(__file__).parents[2]


def write_resume(path, name):
    path.parent.mkdir(exist_ok=True)
    canvas = Canvas(str(path))
    rows = [
        (name, 22, True),
        ("cook@example.org", 10, False),
        ("Experience", 14, True),
        ("Head Chef", 10, True),
        ("Tern Hotels Ltd", 10, False),
        ("June 2019 - Present", 10, False),
        ("Skills", 14, True),
        ("Butchery, Pastry, Menu planning", 10, False),
    ]
    top = 800
    for text, size, bold in rows:
        top -= 2 * size - 6
        canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        canvas.drawString(60, top, text)
    canvas.save()
    return str(path)


def run_extract(folder, *arguments, stderr=subprocess.PIPE, **settings):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI", "VERBATIM"))
    }
    # Nothing listens on this socket, so the command fails if it opens the database.
    isolated = {"VERBATIM_DATA_DIR": str(folder / "data"), "DATABASE_URL": f"postgres:///none?host={folder}"}
    command = [sys.executable, ROOT / "manage.py", "extract", *arguments]
    return subprocess.run(
        command, env=inherited | isolated | settings, stdout=subprocess.PIPE, stderr=stderr, text=True
    )


def test_it_prints_one_line_for_each_file_in_the_order_given(tmp_path):
    (tmp_path / "empty.pdf").touch()
    files = [
        write_resume(tmp_path / "b" / "resume.pdf", "Maren Okafor"),
        str(tmp_path / "missing.pdf"),
        str(tmp_path / "empty.pdf"),
        write_resume(tmp_path / "a" / "resume.pdf", "Ilya Brandt"),
    ]
    done = run_extract(tmp_path, "--json", *files)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(result["file"], result["status"]) for result in results] == list(
        zip(files, ["read", "refused", "refused", "read"], strict=True)
    )
    assert (done.returncode, done.stderr) == (1, "CommandError: Refused 2 of 4 files.\n")
    assert "empty" in results[2]["reason"]
    facts = [(result["text"], fact) for result in results for fact in result["facts"]]
    assert [fact["value"] for _, fact in facts if fact["kind"] == "name"] == ["Maren Okafor", "Ilya Brandt"]
    assert all(fact["quote"] == text[fact["start"] : fact["end"]] and fact["boxes"] for text, fact in facts)


def test_it_adds_model_runs_and_names_the_ones_that_failed(tmp_path):
    answer = says(jobs=[{"employer": "Tern Hotels Ltd", "title": "Head Chef", "start": "June 2019"}])
    with ModelServer(lambda request: error(401) if request.run == 3 else answer) as server:
        file = write_resume(tmp_path / "resume.pdf", "Maren Okafor")
        done = run_extract(tmp_path, "--json", file, OPENAI_BASE_URL=server.url, VERBATIM_MODELS="scripted")
    (start,) = [fact for fact in json.loads(done.stdout)["facts"] if fact["kind"] == "job.start"]
    assert (done.returncode, start["value"], start["state"]) == (0, "2019-06", "verified")
    assert start["read_by"].endswith("2 of 3 model runs")
    assert "OPENAI_API_KEY" in done.stderr
    assert not any("Okafor" in request.prompt or "cook@" in request.prompt for request in server.requests)


def test_it_prints_a_table_with_a_progress_bar_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    done = run_extract(tmp_path, write_resume(tmp_path / "resume.pdf", "Maren Okafor"), stderr=terminal)
    os.write(terminal, b"\n")
    shown = os.read(screen, 65536)
    os.close(terminal)
    os.close(screen)
    assert ["job.start", "verified", "2019-06"] in [row.split() for row in done.stdout.splitlines()]
    assert "No model is configured" in done.stdout
    assert b"0/1" in shown


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the workers must inherit the patch")
@pytest.mark.parametrize(
    ("misbehave", "limit", "code"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), 60, "crashed"),
        (lambda: threading.Event().wait(), 2, "too-slow"),
        (lambda: int("Maren"), 60, "failed"),
    ],
)
def test_a_file_that_breaks_the_reader_does_not_stop_the_batch(tmp_path, monkeypatch, misbehave, limit, code):
    def extract(data, _):
        if data == b"bad":
            misbehave()
        raise Refusal("reached", "")

    monkeypatch.setattr(batch, "extract", extract)
    monkeypatch.setattr(batch, "READING_LIMIT", limit)
    for name in ("bad", "good"):
        (tmp_path / name).write_text(name)
    outcomes = list(batch.extract_files([str(tmp_path / name) for name in ("good", "bad", "good")], None))
    assert [outcome.code for outcome in outcomes] == ["reached", code, "reached"]
    assert "Maren" not in outcomes[1].reason


def test_the_cross_check_and_its_output_load_no_heavy_library():
    program = "import sys, extraction.pipeline, extraction.output; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "extraction.pipeline" in loaded
    assert not {"spacy", "pypdfium2", "pdfplumber", "openai", "django"} & set(loaded)
