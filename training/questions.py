"""Learns the weights that pick passages for a question: extraction/questions/data/weights.json.

Usage: python -m training.questions QUESTIONS

QUESTIONS has `labels.json` and the folder `resumes`, with a folder for each trade.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from extraction.pipeline import cross_check, run_readers
from extraction.questions.asking import Question, read_question, resume_of
from extraction.questions.encoder import Matrix, load_encoder
from extraction.questions.matching.aliases import built_in_aliases
from extraction.questions.matching.features import WEIGHTS, Weights, hedge_at, match
from extraction.questions.requirement import Requirement
from extraction.questions.resume import Resume
from extraction.reading.formats import read_document
from extraction.vocabulary import squeeze

_PLACE = ("bias", "length", "in_education")
_WORDS = ("own_words", "hints", "all_hinted", "together")
_ENCODER = ("similar_words", "least_similar_word", "like_question", "like_reading")
FEATURES = {"both": _PLACE + _WORDS + _ENCODER, "words": _PLACE + _WORDS, "encoder": _PLACE + _ENCODER}
# The file of aliases that was written for each trade's folder.
ALIASES = {
    "ACCOUNTANT": "finance",
    "CHEF": "hospitality",
    "INFORMATION-TECHNOLOGY": "computing",
    "TEACHER": "teaching",
}
_SHOWN = 0.96  # of the stated pairs stay above the cut-off for a related passage
_SUPPORTED = 0.99  # of them stay above the one for an unrelated passage
_PRECISION = 0.96  # of the pairs above the cut-off for "found"
_PENALTY = 1.0
_ROUNDS = 4


@dataclass(frozen=True)
class Pair:
    file: str
    question: str
    answer: bool
    quotes: list[str]

    @property
    def trade(self) -> str:
        return self.file.partition("/")[0]

    def is_right(self, quote: str) -> bool:
        got = squeeze(quote)
        return any(wanted in got or (len(got) > 12 and got in wanted) for wanted in map(squeeze, self.quotes))


@dataclass(frozen=True)
class Example:
    pair: Pair
    features: dict[str, Matrix]  # each by reading and passage
    right: list[int]  # passages
    plain: list[tuple[int, int]]  # the readings and passages that could be "found"


def pairs_in(labels: Path) -> list[Pair]:
    return [Pair(**label) for label in json.loads(labels.read_text(encoding="utf-8"))]


@cache
def resume_at(path: Path) -> Resume:
    document = read_document(path.read_bytes())
    readings = run_readers(document)
    return resume_of(document, readings, cross_check(document, readings), date.today(), load_encoder())


@cache
def question_of(text: str, without: str = "") -> Question:
    return read_question(text, encoder=load_encoder(), aliases=built_in_aliases(without))


def examples_of(pairs: Sequence[Pair], resumes: Path) -> list[Example]:
    """Each pair with and without its trade's aliases, since many trades and questions will have none."""
    examples = []
    for pair in pairs:
        for without in ("", ALIASES.get(pair.trade, "")):
            question, resume = question_of(pair.question, without), resume_at(resumes / pair.file)
            if isinstance(question, Requirement):
                readings = [reading for part in question.parts for reading in part]
                matches = match(question, readings, resume)
                plain = [
                    (row, passage)
                    for row, each in enumerate(matches)
                    for passage, place in each.places.items()
                    if not (readings[row].loose or hedge_at(resume.words[passage], place, question.text))
                ]
                features = {
                    name: np.array([each.features[name] for each in matches]) for name in FEATURES["both"]
                }
                right = [index for index, text in enumerate(resume.texts) if pair.is_right(text)]
                examples.append(Example(pair, features, right, plain))
    return examples


def learn(examples: Sequence[Example], names: Sequence[str]) -> Weights:
    tables = [np.stack([example.features[name] for name in names], axis=-1) for example in examples]
    weights = np.array([float(name not in _PLACE) for name in names])
    # Which reading a passage is judged by depends on the weights, so the two are settled in turn.
    for _ in range(_ROUNDS):
        rows, targets = [], []
        for example, table in zip(examples, tables, strict=True):
            best = table[(table @ weights).argmax(axis=0), np.arange(table.shape[1])]
            # A stated pair's other passages may state it too, so only unstated pairs give negatives.
            rows.append(best[example.right] if example.pair.answer else best)
            targets += [float(example.pair.answer)] * len(rows[-1])
        weights = _logistic_regression(np.concatenate(rows), np.array(targets))
    stated = np.array([example.pair.answer for example in examples])
    tops = np.array([(table @ weights).max() for table in tables])
    return Weights(
        {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)},
        found=round(_found_cut(examples, tables, weights), 3),
        related=round(float(np.quantile(tops[stated], 1 - _SHOWN)), 3),
        unrelated=round(float(np.quantile(tops[stated], 1 - _SUPPORTED)), 3),
    )


def _found_cut(examples: Sequence[Example], tables: Sequence[Matrix], weights: Matrix) -> float:
    """The lowest at which pairs with all the words together are stated often enough."""
    whole = [
        (max(float(table[place] @ weights) for place in example.plain), example.pair.answer)
        for example, table in zip(examples, tables, strict=True)
        if example.plain
    ]
    tops, stated = np.array(sorted(whole, reverse=True)).T
    precise = np.flatnonzero(np.cumsum(stated) / np.arange(1, len(tops) + 1) >= _PRECISION)
    return float(tops[precise[-1] if len(precise) else 0])


def _logistic_regression(rows: Matrix, targets: Matrix) -> Matrix:
    """Newton's method, with a penalty on the squares of the weights after the first."""
    weights = np.zeros(rows.shape[1])
    penalty = np.diag([0.0] + [_PENALTY] * (len(weights) - 1))
    for _ in range(15):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = (rows.T * (chances * (1 - chances))) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (chances - targets) + penalty @ weights)
    return weights.astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    folder = parser.parse_args().questions
    examples = examples_of(pairs_in(folder / "labels.json"), folder / "resumes")
    learnt = {basis: learn(examples, names)._asdict() for basis, names in FEATURES.items()}
    WEIGHTS.write_text(json.dumps(learnt, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
