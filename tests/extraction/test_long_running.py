"""What a long CV and a long-lived process rely on. Their speed and memory are in measure/extract_speed.py."""

from pdfminer.psparser import PSLiteralTable

from extraction.nlp.terms import pipeline
from extraction.pipeline import extract
from extraction.samples.long_cv import long_cv
from extraction.skills import built_in
from tests.support.pages import Pages, entries


def test_every_job_of_a_long_cv_is_read_whole():
    extraction = extract(long_cv(5))
    jobs = entries(extraction.checked.facts, "job")
    assert (len(extraction.document.pages), len(jobs)) == (5, 17)
    assert all(map(all, jobs))


def test_neither_pdfminer_nor_spacy_keeps_a_resumes_words():
    pages = Pages().text(50, 50, "Zwingelbert Okafor")
    pages.canvas.addLiteral("/Zwingelbert MP")
    assert extract(pages.pdf()).document.text == "Zwingelbert Okafor"
    assert "Zwingelbert" not in PSLiteralTable.dict
    assert "Zwingelbert" not in pipeline(built_in()).vocab.strings
