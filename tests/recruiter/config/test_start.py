"""What loads and what is checked when a process starts."""

import os
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from recruiter.config import environment
from tests.support.files import resume_pdf
from tests.support.installation import MANAGE, Installation

WEB_PROCESS = """
import sys
import recruiter.wsgi, recruiter.urls
from extraction.samples.dozen import sample_resumes
next(sample_resumes())
print(*{name.partition(".")[0] for name in sys.modules})
"""


def test_the_web_process_loads_no_reader():
    done = subprocess.run(
        [sys.executable, "-c", WEB_PROCESS], cwd=MANAGE.parent, capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "celery" in loaded, done.stderr
    heavy = {"spacy", "pypdfium2", "pdfplumber", "pdfminer", "openai", "onnxruntime", "rapidocr", "cv2"}
    assert not loaded & heavy


def test_extract_leaves_the_data_folder_alone(tmp_path):
    (tmp_path / "cv.pdf").write_bytes(resume_pdf())
    installation = Installation(tmp_path)
    assert "Harlow Freight" in installation.manage("extract", "--json", tmp_path / "cv.pdf").stdout
    assert not installation.data.path.exists()


def test_output_that_nobody_reads_any_more_ends_a_command_quietly(tmp_path):
    (tmp_path / "cv.pdf").write_bytes(resume_pdf())
    command = [sys.executable, MANAGE, "extract", tmp_path / "cv.pdf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("VERBATIM_RUNS", "three"),
        ("VERBATIM_RUNS", "0"),
        ("VERBATIM_MODEL_TIMEOUT", "nan"),
        ("VERBATIM_MODEL_TIMEOUT", "5m"),
        ("VERBATIM_MODEL_CONTEXT", "8k"),
        ("VERBATIM_MODEL_REASONING", "off"),
        ("VERBATIM_MODEL_PROXY", "proxy:3128"),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("DATABASE_URL", "sqlite:///db.sqlite3"),
        ("DATABASE_URL", "nonsense"),
        ("CELERY_BROKER_URL", "memory://"),
    ],
)
def test_a_malformed_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    read = {"DATABASE_URL": environment.outside_database, "CELERY_BROKER_URL": environment.outside_broker}
    with pytest.raises(ImproperlyConfigured, match=name):
        read.get(name, environment.endpoint)()


def test_a_malformed_variable_stops_a_command_with_one_line(tmp_path):
    done = Installation(tmp_path, VERBATIM_RUNS="x").manage("serve")
    assert done.returncode == 1
    assert (
        done.stderr == "Verbatim cannot start: VERBATIM_RUNS must be a whole number from 1 to 25, not 'x'.\n"
    )


def test_a_model_is_used_only_when_both_its_address_and_its_name_are_set(monkeypatch):
    monkeypatch.setattr(os, "environ", {"OPENAI_API_KEY": "key", "VERBATIM_MODELS": "small, large"})
    assert environment.endpoint() is None
    os.environ["OPENAI_BASE_URL"] = "http://127.0.0.1:1/v1/"
    endpoint = environment.endpoint()
    assert (endpoint.base_url, endpoint.models, endpoint.runs) == (
        "http://127.0.0.1:1/v1",
        ("small", "large"),
        3,
    )


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
