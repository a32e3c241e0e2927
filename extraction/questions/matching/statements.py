"""Answers a question in plain words with no model."""

from dataclasses import dataclass

import numpy as np

from extraction.questions.answers import MOST_QUOTES, Answer, Finding, Quote
from extraction.questions.matching.features import Weights, basis, hedge_at, learnt_weights, match, scores
from extraction.questions.requirement import Reading, Requirement, amounts_in
from extraction.questions.resume import Resume
from extraction.vocabulary import squeeze

RELATED = "A related passage, which may or may not state it."
PARTLY = "Only a part of it is stated plainly."


@dataclass(frozen=True, slots=True)
class Candidate:
    """A passage that has something to do with the question."""

    passage: int
    finding: Finding
    hedge: str = ""


def candidates(
    requirement: Requirement, readings: tuple[Reading, ...], resume: Resume, weights: Weights | None = None
) -> list[Candidate]:
    """Best first."""
    if not resume.passages:
        return []
    weights = weights or learnt_weights()[basis(requirement, resume)]
    matches = match(requirement, readings, resume)
    table = np.array([scores(each, weights) for each in matches])
    best = table.max(axis=0)
    ranked = []
    for passage in map(int, np.argsort(-best, kind="stable")):
        if best[passage] < weights.unrelated:
            break
        places = [(row, each.places[passage]) for row, each in enumerate(matches) if passage in each.places]
        hedges = {row: hedge_at(resume.words[passage], place, requirement.text) for row, place in places}
        plain = [row for row, note in hedges.items() if not note]
        if requirement.amount and max(amounts_in(resume.texts[passage]), default=0) < requirement.amount:
            plain = []
        cuts = {
            row: weights.literal if matches[row].features["own_words"][passage] == 1 else weights.found
            for row in plain
        }
        if any(table[row, passage] >= cut and not readings[row].loose for row, cut in cuts.items()):
            finding = Finding.FOUND
        else:
            finding = (
                Finding.NEEDS_A_LOOK if places or best[passage] >= weights.related else Finding.NOT_FOUND
            )
        ranked.append(Candidate(passage, finding, "" if plain else next(iter(hedges.values()), "")))
    return sorted(ranked, key=lambda each: list(Finding).index(each.finding))


def answer_requirement(requirement: Requirement, resume: Resume, weights: Weights | None = None) -> Answer:
    parts = [candidates(requirement, readings, resume, weights) for readings in requirement.parts]
    findings = {part[0].finding if part else Finding.NOT_FOUND for part in parts}
    if findings == {Finding.NOT_FOUND}:
        return Answer(Finding.NOT_FOUND)
    # The best passage of each part, then the second best of each.
    ranks = [(rank, each) for part in parts for rank, each in enumerate(part)]
    shown = [
        each for _, each in sorted(ranks, key=lambda pair: pair[0]) if each.finding is not Finding.NOT_FOUND
    ]
    quotes = distinct([quote_of(resume, each.passage, note=each.hedge) for each in shown])
    if findings == {Finding.FOUND}:
        return Answer(Finding.FOUND, quotes)
    note = f"The passage {quotes[0].note}." if quotes[0].note else RELATED
    return Answer(Finding.NEEDS_A_LOOK, quotes, PARTLY if Finding.FOUND in findings else note)


def quote_of(resume: Resume, index: int, *, note: str = "", agree: int = 0) -> Quote:
    passage = resume.passages[index]
    return Quote(passage.span, passage.quote, passage.entry, note, agree=agree)


def distinct(quotes: list[Quote]) -> tuple[Quote, ...]:
    """People copy a line from job to job."""
    firsts: dict[str, Quote] = {}
    for quote in quotes:
        firsts.setdefault(squeeze(quote.quote), quote)
    return tuple(firsts.values())[:MOST_QUOTES]
