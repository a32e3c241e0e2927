"""The stages from a file to its facts. Importing this loads neither spaCy, PDFium nor openai."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from extraction.agreement.gaps import unread_entries
from extraction.agreement.panel import Panel
from extraction.agreement.tally import tally
from extraction.claims import Reader, Reading
from extraction.document import Document
from extraction.facts import CrossCheck
from extraction.grounding.evidence import ground
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.sections import Sections


@dataclass(frozen=True, slots=True)
class Extraction:
    document: Document
    checked: CrossCheck
    runs: tuple[ModelRun, ...] = ()


def cross_check(document: Document, readings: Iterable[Reading], *, runs: int = 0) -> CrossCheck:
    """Check the readings against the document and each other.

    `runs` is the number of model runs planned, so that pending and failed ones never lower the quorum.
    """
    ordered = sorted(readings, key=lambda reading: (reading.reader is Reader.MODEL, reading.name))
    answered = [reading for reading in ordered if reading.failure is None]
    panel = Panel(ordered, max(runs, sum(reading.reader is Reader.MODEL for reading in ordered)))
    sections = Sections(answered)
    checked = tally(document, panel, *ground(document, answered, sections))
    return replace(checked, notices=tuple(unread_entries(document, sections, checked.facts)))


def extract(data: bytes, endpoint: Endpoint | None = None) -> Extraction:
    """Every stage on one file. Raises `Refusal` when the file cannot be read."""
    from extraction.nlp.reader import read_with_spacy
    from extraction.reading.formats import read_document

    document = read_document(data)
    readings = read_with_spacy(document)
    if endpoint is None:
        return Extraction(document, cross_check(document, readings))

    from extraction.llm.runs import make_runs

    runs = make_runs(document, readings, endpoint)
    checked = cross_check(document, (*readings, *(run.reading for run in runs)), runs=endpoint.runs)
    return Extraction(document, checked, runs)
