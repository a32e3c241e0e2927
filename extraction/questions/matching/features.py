"""How nearly each passage states a requirement, from its words, their aliases and the encoder.

The result only picks passages. It is never shown, stored or used to order people.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from extraction.claims import Topic
from extraction.document import Span
from extraction.questions.encoder import Matrix
from extraction.questions.matching.hedges import hedge
from extraction.questions.matching.words import DATA, stem
from extraction.questions.requirement import Reading, Requirement, Term
from extraction.questions.resume import Resume

WEIGHTS = DATA / "weights.json"
_MOST_PLACES = 3  # of one term in one passage that are tried
_BETWEEN = 5  # words that may stand among a reading's own, for each term after the first


class Weights(NamedTuple):
    """Of a logistic regression over `features`, with the cut-offs for its result."""

    features: dict[str, float]
    found: float  # for a passage that has a term only through a narrower word
    related: float
    unrelated: float  # below this, not even a model's word makes a passage "found"

    @property
    def literal(self) -> float:
        """For a passage with the question's own words, which need only be used in the same sense."""
        return (self.related + self.found) / 2


@cache
def learnt_weights() -> dict[str, Weights]:
    return {name: Weights(**each) for name, each in json.loads(WEIGHTS.read_text(encoding="utf-8")).items()}


@dataclass(frozen=True, slots=True)
class Matches:
    """One reading against every passage of a resume."""

    features: dict[str, Matrix]
    places: dict[
        int, Span
    ]  # the passages that have all its terms close together, and the words that they span


def basis(requirement: Requirement, resume: Resume) -> str:
    """Which weights apply. Words say little across languages."""
    if not requirement.vectors or resume.encoded is None:
        return "words"
    return "both" if requirement.language == resume.language else "encoder"


def match(requirement: Requirement, readings: Sequence[Reading], resume: Resume) -> list[Matches]:
    index = resume.index(requirement.language)
    count = len(resume.passages)
    terms = {term for reading in readings for term in reading.terms}
    own = {term: index.find(term.own) for term in terms}
    stated = {term: index.find(chain(term.own, term.aliases)) for term in terms}
    hinted = {term: index.find(term.hints) for term in terms}
    vectors = resume.encoded if requirement.vectors else None
    alike = _alike(requirement, terms, resume) if vectors else {}
    shared = {
        "bias": np.ones(count, np.float32),
        "length": np.log(np.array([len(words) + 1 for words in resume.words], np.float32)),
        "in_education": np.array([each.topic is Topic.EDUCATION for each in resume.passages], np.float32),
    }
    results = []
    for reading in readings:
        has_own, has, has_hint = (_table(each, reading, count) for each in (own, stated, hinted))
        whole = map(int, np.flatnonzero(has.min(axis=0)))
        together = {
            i: _together(reading, [stated[term][i] for term in reading.terms], resume.words[i]) for i in whole
        }
        places = {passage: span for passage, span in together.items() if span}
        features = shared | {
            "own_words": has_own.mean(axis=0),
            "hints": np.maximum(has, has_hint).mean(axis=0),
            "all_hinted": np.maximum(has, has_hint).min(axis=0),
            "together": _marked(places, count),
        }
        if vectors:
            similar = np.maximum(has, [alike[term] for term in reading.terms])
            features |= {
                "similar_words": similar.mean(axis=0),
                "least_similar_word": similar.min(axis=0),
                "like_question": vectors.passages @ requirement.vectors[requirement.text],
                "like_reading": vectors.passages @ requirement.vectors[reading.text],
            }
        results.append(Matches(features, places))
    return results


def scores(matches: Matches, weights: Weights) -> Matrix:
    total: Matrix = np.sum(
        [matches.features[name] * weight for name, weight in weights.features.items()], axis=0
    )
    return total


def hedge_at(words: list[str], place: Span, question: str) -> str:
    before, match, after = (
        " ".join(each) for each in (words[: place.start], words[slice(*place)], words[place.end :])
    )
    return hedge(before.replace("n t ", "n't ").replace(" ,", ","), match, after, question)


def _marked(passages: Iterable[int], count: int) -> Matrix:
    row = np.zeros(count, np.float32)
    row[list(passages)] = 1
    return row


def _table(found: dict[Term, dict[int, list[Span]]], reading: Reading, count: int) -> Matrix:
    return np.array([_marked(found[term], count) for term in reading.terms])


def _together(reading: Reading, places: list[list[Span]], words: list[str]) -> Span | None:
    """The shortest stretch that has a place of each term, if it is short enough to be one statement."""
    best, room = None, _BETWEEN * (len(places) - 1)
    for chosen in product(*(own[: _MOST_PLACES if len(places) < 6 else 1] for own in places)):
        stretch = Span(min(span.start for span in chosen), max(span.end for span in chosen))
        between = stretch.end - stretch.start - sum(span.end - span.start for span in chosen)
        acted = not reading.terms[0].verb or len(chosen) == 1 or _acts_on(chosen[0], chosen[-1], words)
        if acted and between <= room and (best is None or between < room):
            best, room = stretch, between
    return best


def _acts_on(verb: Span, object: Span, words: list[str]) -> bool:
    """True of "managed staff" and "staff management", but not of "met managers and staff"."""
    word, following = words[verb.start].lower(), words[verb.end : verb.end + 1]
    if verb.overlaps(object) or word.endswith(("ers", "ors")):
        return False
    if object.start < verb.start:
        return (
            all(each.isalpha() and stem(each) for each in words[object.end : verb.start])
            and verb.start - object.end <= 1
        )
    # In "management and staff", a noun ends its phrase.
    return not word.endswith(("er", "or", "ment")) or following not in (["and"], [","], ["."])


def _alike(requirement: Requirement, terms: set[Term], resume: Resume) -> dict[Term, Matrix]:
    """For each term and passage, the cosine of the passage's nearest word."""
    vectors = resume.encoded
    assert vectors is not None
    # The last row stands for every word without a vector, and keeps an empty passage from being skipped.
    rows = [[-1, *(vectors.rows.get(word.lower(), -1) for word in words)] for words in resume.words]
    flat = np.array([row for own in rows for row in own], np.intp)
    starts = np.cumsum([0, *map(len, rows)])[:-1]
    cosines = {term: np.append(vectors.words @ requirement.vectors[term.text], 0) for term in terms}
    return {term: np.maximum.reduceat(own[flat], starts).astype(np.float32) for term, own in cosines.items()}
