"""What a model's recorded runs are worth: raw, by majority, and through the cross-check.

Usage: python -m measure.model_table CORPUS SCORE_SCRIPT RUNS_FOLDER

Runs 1 to 3 are scored. Run-to-run change compares that result with the one from runs 4 to 6.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean

from extraction.audit.change import Statement, change
from extraction.claims import Claim, Kind, Reading
from extraction.dates import find_dates
from extraction.document import Document
from extraction.grounding.quotes import QuoteFinder
from extraction.llm.reply import LISTS
from extraction.output import Json, fact_json
from extraction.pipeline import cross_check, run_readers
from extraction.reading.formats import read_document
from extraction.values import comparable, value_of
from measure.labelled import Corpus, corpus_parser, print_table
from measure.record_runs import recorded

_ASKED = {kind for kind in Kind if kind.entry_type} | set(LISTS.values())


@dataclass(frozen=True, slots=True)
class Resume:
    path: Path
    document: Document
    readings: tuple[Reading, ...]
    runs: list[Reading]


Method = Callable[[Resume, Sequence[Reading]], list[Json]]


def one_run(resume: Resume, runs: Sequence[Reading]) -> list[Json]:
    return [_unchecked(claim, claim.entry) for claim in runs[0].claims]


def majority(resume: Resume, runs: Sequence[Reading]) -> list[Json]:
    """What two of the three runs say, with no look at the resume. Entries go with their nearest match."""
    groups: list[dict[str, list[Claim]]] = []  # each holds one entry, or the lists, of each run
    lists = {run.name: [claim for claim in run.claims if not claim.entry] for run in runs}
    for run in runs:
        entries = defaultdict(list)
        for claim in (claim for claim in run.claims if claim.entry):
            entries[claim.entry].append(claim)
        for fields in entries.values():
            free = [group for group in groups if run.name not in group and _common(group, fields)]
            if not free:
                groups.append({run.name: fields})
            else:
                max(free, key=lambda group: _common(group, fields))[run.name] = fields
    facts = []
    for entry, group in [(None, lists), *((str(number), group) for number, group in enumerate(groups))]:
        votes = Counter(said for claims in group.values() for said in set(map(_said, claims)))
        agreed = {_said(c): c for claims in group.values() for c in claims if 2 * votes[_said(c)] > len(runs)}
        facts += [_unchecked(claim, entry) for claim in agreed.values()]
    return facts


def no_model(resume: Resume, runs: Sequence[Reading]) -> list[Json]:
    return pipeline(resume, ())


def pipeline(resume: Resume, runs: Sequence[Reading]) -> list[Json]:
    checked = cross_check(resume.document, (*resume.readings, *runs), runs=len(runs))
    return [fact_json(fact) for fact in checked.facts]


def invented(document: Document, facts: Sequence[Json]) -> int:
    """Values that stand nowhere in the resume. A date that was only written another way is not invented."""
    finder, dates = QuoteFinder(document.text), {date.value for date in find_dates(document.text)}
    return sum(
        not (finder.find(fact["value"]) or (Kind(fact["kind"]).is_date and _is_dated(fact, dates, finder)))
        for fact in facts
        if fact["kind"] in _ASKED
    )


def _is_dated(fact: Json, dates: set[str], finder: QuoteFinder) -> bool:
    return fact["value"] in dates or bool(finder.find(fact["quote"]))


def _unchecked(claim: Claim, entry: str | None) -> Json:
    value = value_of(claim.kind, claim.quote) or claim.quote
    return {"kind": claim.kind, "entry": entry, "value": value, "quote": claim.quote, "state": "verified"}


def _said(claim: Claim) -> tuple[Kind, str]:
    return claim.kind, comparable(claim.kind, _unchecked(claim, None)["value"])


def _common(group: dict[str, list[Claim]], fields: Sequence[Claim]) -> int:
    return sum(_said(claim) in map(_said, fields) for claims in group.values() for claim in claims)


def _statements(facts: Sequence[Json]) -> list[Statement]:
    return [
        Statement(kind, fact["entry"], comparable(kind, fact["value"]), fact["state"] != "verified")
        for fact in facts
        if (kind := Kind(fact["kind"])) in _ASKED
    ]


def _row(corpus: Corpus, resumes: Sequence[Resume], method: Method) -> list[object]:
    facts = {resume.path: method(resume, resume.runs[:3]) for resume in resumes}
    score = corpus.score(facts, contact=False)
    changes = [
        change(_statements(facts[resume.path]), _statements(method(resume, resume.runs[3:6]))).share
        for resume in resumes
        if len(resume.runs) >= 6
    ]
    return [
        *(score.figures[name] for name in ("f1", "verified_precision", "flagged")),
        sum(invented(resume.document, facts[resume.path]) for resume in resumes),
        score.wrong.total(),
        score.missed.total(),
        fmean(changes) if changes else "not measured",
    ]


def _between_single_runs(resumes: Sequence[Resume], method: Method) -> float:
    """Over each pair of runs 1 to 3, unless neither gave a fact."""
    results = [[_statements(method(resume, [run])) for run in resume.runs[:3]] for resume in resumes]
    changes = (change(*pair) for own in results for pair in combinations(own, 2))
    return fmean([each.share for each in changes if each.of] or [0.0])


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("runs", type=Path, help="the folder that measure.record_runs filled")
    arguments = parser.parse_args()
    corpus, resumes = Corpus(arguments.corpus), []
    for path in corpus.resumes():
        if len(runs := [run.reading for run in recorded(arguments.runs, path)]) >= 3:
            document = read_document(path.read_bytes())
            resumes.append(Resume(path, document, run_readers(document), runs))
    if not resumes:
        parser.error(f"No resume of the corpus has three runs in {arguments.runs}.")

    methods: dict[str, Method] = {
        "one raw run": one_run,
        "plain majority of three": majority,
        "no model": no_model,
        "whole pipeline": pipeline,
    }
    print_table(
        ["", "F1", "verified precision", "flag rate", "invented", "wrong", "missed", "run-to-run change"],
        *([name, *_row(corpus, resumes, method)] for name, method in methods.items()),
    )
    failed = sum(run.failure is not None for resume in resumes for run in resume.runs[:3])
    repeated = sum(len(resume.runs) >= 6 for resume in resumes)
    print(f"\n{len(resumes)} resumes, {repeated} of them with six runs.")
    print(f"{failed} of the {3 * len(resumes)} scored runs failed.")
    for name, method in (("raw", one_run), ("cross-checked", pipeline)):
        print(f"Change between two single runs, {name}: {_between_single_runs(resumes, method):.3f}")


if __name__ == "__main__":
    main()
