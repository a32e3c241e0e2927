"""A simulation of a strong model: it replies with the labels, and gets a share of its values wrong.

Usage: python -m measure.simulation CORPUS SCORE_SCRIPT [--only NAME...]

It can quote only what a real model would be sent. Its runs err independently, which real ones do not, so
the figures say what the cross-check can make of a good model, and nothing about any real one.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from extraction.agreement.disputes import disputed_entries
from extraction.claims import Entry, Reader, Reading
from extraction.dates import Date, date_value, find_dates, find_periods
from extraction.document import Document, Span
from extraction.grounding.quotes import QuoteFinder
from extraction.llm.endpoint import ModelRun, run_name
from extraction.llm.excerpt import excerpt
from extraction.llm.reply import claims_in
from extraction.output import Json, fact_json
from extraction.pipeline import check_with_runs, run_readers
from extraction.reading.formats import read_document
from measure.labelled import Corpus, corpus_parser, print_table

_RUNS, _FURTHER_RUNS = 3, 2
_WHOLE = 10**6  # tokens, so that no resume is split
_DATES = ("start", "end")
_DATE_IN_CELLS = re.compile(r"(?m)^(\d{4}|(平成|令和|昭和) ?\d+)\s\d\d?(?=\s)")  # as in a Japanese form


def perfect_answer(labels: Json, text: str) -> Json:
    finder = QuoteFinder(text)
    dates = [date for period in find_periods(text) for date in (period.first, period.last) if date]
    dates += find_dates(text)
    dates += [Date(Span(*m.span()), date_value(m[0]) or "") for m in _DATE_IN_CELLS.finditer(text)]

    def entry(wanted: Json) -> Json:
        places = {key: finder.find(value or "") for key, value in wanted.items() if key not in _DATES}
        fields = {key: wanted[key] if spans else None for key, spans in places.items()}
        starts = [span.start for spans in places.values() for span in spans]
        for key in _DATES:
            spans = [date.span for date in dates if starts and date.value == wanted.get(key)]
            nearest = min(spans, key=lambda span: min(abs(span.start - at) for at in starts), default=None)
            fields[key] = nearest and text[nearest.start : nearest.end]
        return fields

    answer: Json = {key: [entry(each) for each in labels[key]] for key in ("jobs", "education")}
    for key in ("skills", "languages", "certifications"):
        answer[key] = [item for item in labels[key] or () if finder.find(item)]
    return answer


def with_noise(answer: Json, text: str, share: float, random: Random) -> Json:
    """A wrong value is left out, invented, taken from another entry, or cut from elsewhere in the text."""
    words = text.split()

    def noisy(value: str | None, others: Sequence[str | None]) -> str | None:
        if random.random() >= share or not words:
            return value
        at = random.randrange(len(words))
        return random.choice([None, "Initech Global", random.choice(others), " ".join(words[at : at + 2])])

    return {
        key: [
            {name: noisy(value, [other[name] for other in items]) for name, value in item.items()}
            if isinstance(item, dict)
            else noisy(item, items)
            for item in items
        ]
        for key, items in answer.items()
    }


class Simulated:
    """One resume, read once with no model and by the simulated model as often as wanted."""

    def __init__(self, document: Document, labels: Json) -> None:
        self.document, self.labels = document, labels
        self.readings = run_readers(document)
        self.further_calls = 0

    def facts(self, planned: int, further: int, noise: float, seed: str) -> list[Json]:
        random = Random(seed)
        runs = [self._run(number, (), noise, random) for number in range(1, planned + 1)]
        checked = check_with_runs(self.document, self.readings, runs, planned=planned)
        while len(runs) < planned + further and (scope := disputed_entries(checked)):
            runs.append(self._run(len(runs) + 1, scope, noise, random))
            checked = check_with_runs(self.document, self.readings, runs, planned=planned)
        self.further_calls = len(runs) - planned
        return [fact_json(fact) for fact in checked.facts]

    def _run(self, number: int, scope: tuple[Entry, ...], noise: float, random: Random) -> ModelRun:
        text = "\n".join(part.text for part in excerpt(self.document, self.readings, _WHOLE, scope))
        reply = json.dumps(with_noise(perfect_answer(self.labels, text), text, noise, random))
        reading = Reading(run_name(number), Reader.MODEL, tuple(claims_in(reply)), model="simulated")
        return ModelRun(reading, prompt_version="", scope=scope)


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--only", nargs="+", default=(), metavar="NAME")
    parser.add_argument("--noise", type=float, default=0.05)
    parser.add_argument("--seeds", type=int, default=5, help="figures are means over this many")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.corpus)
    resumes: dict[Path, Simulated] = {
        path: Simulated(read_document(path.read_bytes()), corpus.labels(path))
        for path in corpus.resumes(arguments.only)
    }
    alone = corpus.score({path: resume.facts(0, 0, 0, "") for path, resume in resumes.items()})
    names = ("f1", "verified_precision", "flagged")
    rows: list[list[object]] = [
        ["no model", *(alone.figures[n] for n in names), alone.missed.total(), "", ""]
    ]
    for name, further in (("with 3 simulated runs", 0), ("and up to 2 further runs", _FURTHER_RUNS)):
        scores, calls = [], []
        for seed in range(arguments.seeds):
            facts = {
                p: r.facts(_RUNS, further, arguments.noise, f"{p.name} {seed}") for p, r in resumes.items()
            }
            scores.append(corpus.score(facts))
            calls.append(_RUNS + fmean(resume.further_calls for resume in resumes.values()))
        recovered = [(alone.missed - score.missed).total() for score in scores]
        rows.append(
            [
                name,
                *(fmean(score.figures[n] for score in scores) for n in names),
                f"{fmean(score.missed.total() for score in scores):.1f}",
                f"{fmean(recovered):.1f} ({min(recovered)} to {max(recovered)})",
                f"{fmean(calls):.2f}",
            ]
        )
    heading = ["simulation", "F1", "verified precision", "flag rate", "missed", "recovered", "calls a resume"]
    print_table(heading, *rows)
    print(f"\n{len(resumes)} resumes, {alone.figures['labels']} labelled facts.")


if __name__ == "__main__":
    main()
