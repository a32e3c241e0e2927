"""What a long CV and a long-lived process rely on. Their speed and memory are in measure/extract_speed.py."""

import math

from pdfminer.psparser import PSLiteralTable

from extraction.nlp import segments
from extraction.nlp.reader import read_with_spacy
from extraction.nlp.terms import pipeline
from extraction.pipeline import extract
from extraction.reading.formats import read_document
from extraction.samples.generate import generate
from extraction.samples.long_cv import long_cv
from extraction.skills import built_in
from tests.support.pages import Pages, entries


def test_every_job_of_a_long_cv_is_read_whole():
    extraction = extract(long_cv(5))
    jobs = entries(extraction.checked.facts, "job")
    assert (len(extraction.document.pages), len(jobs)) == (5, 17)
    assert all(map(all, jobs))


def test_passing_over_hopeless_cuts_changes_no_reading(monkeypatch):
    samples = [
        generate(seed, language=language, producer="docx") for seed in range(2) for language in ("en", "ja")
    ]
    documents = [read_document(data) for data in (long_cv(2), *(sample.data for sample in samples))]
    quick = list(map(read_with_spacy, documents))
    monkeypatch.setattr(segments, "_MOST_PLAUSIBLE", math.inf)
    assert quick == list(map(read_with_spacy, documents))


def test_neither_pdfminer_nor_spacy_keeps_a_resumes_words():
    pages = Pages().text(50, 50, "Zwingelbert Okafor")
    pages.canvas.addLiteral("/Zwingelbert MP")
    assert extract(pages.pdf()).document.text == "Zwingelbert Okafor"
    assert "Zwingelbert" not in PSLiteralTable.dict
    assert "Zwingelbert" not in pipeline(built_in()).vocab.strings
