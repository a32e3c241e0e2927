from datetime import date
from functools import cache

import pytest

from extraction.pipeline import cross_check, run_readers
from extraction.questions.asking import answer, read_question, resume_of
from extraction.questions.encoder import load_encoder
from extraction.reading.formats import read_document

RECEIVED = date(2025, 6, 15)
HEAD = "Maren Okafor\nmaren@example.org | +44 113 496 0123 | Leeds, UK\n\n"


@cache
def _read(text):
    document = read_document((HEAD + text).encode())
    readings = run_readers(document)
    return document, readings, cross_check(document, readings)


@pytest.fixture
def read():
    """The document, the readings and the cross-check of a resume that has this below its contact details."""
    return _read


@pytest.fixture(params=["words", "encoder"])
def encoder(request):
    return load_encoder() if request.param == "encoder" else None


@pytest.fixture
def ask():
    def asked(question, text, encoder=None, **options):
        resume = resume_of(*_read(text), RECEIVED, encoder)
        return answer(read_question(question, encoder=encoder, **options), resume)

    return asked


@pytest.fixture
def job():
    def described(*lines):
        return "EXPERIENCE\nCoordinator, Tern Ltd\nJune 2019 - Present\n" + "".join(
            f"- {line}\n" for line in lines
        )

    return described
