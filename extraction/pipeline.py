"""The stages from a file to its facts. Importing this loads neither spaCy, PDFium nor openai."""

import gc
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

from extraction.agreement.disputes import disputed_entries
from extraction.agreement.gaps import unread_entries
from extraction.agreement.language import heed_language
from extraction.agreement.panel import Panel
from extraction.agreement.tally import tally
from extraction.claims import Entry, Reader, Reading
from extraction.document import Document
from extraction.facts import CrossCheck
from extraction.grounding.evidence import ground
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.reading.contents.own_facts import own_facts
from extraction.sections import Sections
from extraction.skills import Skills

_SPECIMEN = b"""Maren Okafor
Phone: +44 20 7946 0000

Experience
Head Chef at Tern Hotels, June 2019 - Present
Kitchen Duties

Skills
Pastry, Butchery
"""


@dataclass(frozen=True, slots=True)
class Extraction:
    document: Document
    checked: CrossCheck
    runs: tuple[ModelRun, ...] = ()


def run_readers(document: Document, skills: Skills | None = None) -> tuple[Reading, ...]:
    """The readers that need no model. `skills` is the vocabulary, by default the built-in one."""
    from extraction.nlp.reader import read_with_spacy

    return read_with_spacy(document, skills)


def cross_check(
    document: Document,
    readings: Iterable[Reading],
    *,
    runs: int = 0,
    scopes: Mapping[str, Sequence[Entry]] | None = None,
) -> CrossCheck:
    """Check the readings against the document and each other.

    `runs` is the number of model runs planned, so that pending and failed ones never lower the quorum.
    `scopes` names the further runs, each with the entries that it was shown.
    """
    scopes = scopes or {}
    ordered = sorted(readings, key=lambda reading: (reading.reader is Reader.MODEL, reading.name))
    answered = [reading for reading in ordered if reading.failure is None]
    made = sum(reading.reader is Reader.MODEL and reading.name not in scopes for reading in ordered)
    sections = Sections(answered)
    evidence, discards = ground(document, answered, sections, scopes)
    checked = tally(document, Panel(ordered, max(runs, made), scopes), evidence, discards)
    checked = replace(checked, notices=tuple(unread_entries(document, sections, checked.facts)))
    return own_facts(document, heed_language(document, checked))


def check_with_runs(
    document: Document, spacy_readings: Sequence[Reading], runs: Sequence[ModelRun], *, planned: int
) -> CrossCheck:
    scopes = {run.reading.name: run.scope for run in runs if run.scope}
    readings = (*spacy_readings, *(run.reading for run in runs))
    return cross_check(document, readings, runs=planned, scopes=scopes)


def extract(data: bytes, endpoint: Endpoint | None = None) -> Extraction:
    """Every stage on one file. Raises `Refusal` when the file cannot be read."""
    from extraction.reading.formats import read_document

    return extract_document(read_document(data), endpoint)


def warm_up() -> None:
    """Ready a process to read many resumes. Safe before a fork, since OCR stays unloaded."""
    # What loads here lives as long as the process, so collecting would only walk it again and again.
    gc.disable()
    try:
        import_module("extraction.reading.pdf.reader")
        extract(_SPECIMEN)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)  # a page makes tens of thousands of objects, and few cycles
        gc.enable()


def extract_document(document: Document, endpoint: Endpoint | None = None) -> Extraction:
    readings = run_readers(document)
    if endpoint is None:
        return Extraction(document, cross_check(document, readings))

    from extraction.llm.reader import read_with_model
    from extraction.llm.runs import make_runs, with_retries

    runs = make_runs(document, readings, endpoint)
    checked = check_with_runs(document, readings, runs, planned=endpoint.runs)
    while len(runs) < endpoint.runs + endpoint.further_runs and (scope := disputed_entries(checked)):
        further = partial(read_with_model, document, readings, endpoint, len(runs) + 1, scope=scope)
        runs = (*runs, with_retries(further))
        checked = check_with_runs(document, readings, runs, planned=endpoint.runs)
    return Extraction(document, checked, runs)
