"""The figures of docs/questions.md.

Usage: python -m measure.questions QUESTIONS SCORER [--other-trades FOLDER] [--model URL NAME]

QUESTIONS has `labels.json`, `time.json` and the folder `resumes`. SCORER compares the lines of `ask --json`
with labels. FOLDER has the resumes of other_trades.toml. With --model, only that model is measured.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from random import Random

from extraction.llm.endpoint import Endpoint
from extraction.pipeline import run_readers
from extraction.questions.answers import Answer, Finding, Quote
from extraction.questions.asking import answer
from extraction.questions.matching.features import Weights
from extraction.questions.matching.statements import answer_requirement
from extraction.questions.passages import Passage
from extraction.questions.requirement import Requirement
from extraction.questions.resume import Resume
from extraction.questions.runs import Vote, ask_model, masked_passages
from extraction.reading.formats import read_document
from extraction.serialise import from_text, to_text
from training.questions import ALIASES, FEATURES, Pair, examples_of, learn, pairs_in, question_of, resume_at

_NOISE = 0.05
_RUNS = 3
_SEEDS = 5
_MODEL_PAIRS = 40
_RESUMES = 400

Answering = Callable[[Pair], Answer]


def row(scorer: Path, name: str, pairs: Sequence[Pair], answering: Answering) -> None:
    by_file = defaultdict(list)
    for pair in pairs:
        result = answering(pair)
        quotes = [{"quote": quote.quote} for quote in result.quotes]
        by_file[pair.file].append({"question": pair.question, "finding": result.finding, "quotes": quotes})
    lines = "\n".join(json.dumps({"file": file, "answers": own}) for file, own in by_file.items())
    with tempfile.NamedTemporaryFile("w", suffix=".json") as labels:
        json.dump([asdict(pair) for pair in pairs], labels)
        labels.flush()
        command: list[str | Path] = [sys.executable, scorer, labels.name]
        print(
            name,
            subprocess.run(command, input=lines, text=True, capture_output=True, check=True).stdout.strip(),
        )


def as_shipped(resumes: Path, pair: Pair, votes: Sequence[Vote] = ()) -> Answer:
    return answer(question_of(pair.question), resume_at(resumes / pair.file), votes, len(votes))


def left_out(pairs: Sequence[Pair], resumes: Path) -> Iterator[tuple[str, Answering]]:
    """Each trade is answered with weights and cut-offs that were learnt from the other three."""
    examples = examples_of(pairs, resumes)
    for basis in ("both", "words"):
        weights = {
            trade: learn([each for each in examples if each.pair.trade != trade], FEATURES[basis])
            for trade in ALIASES
        }
        yield f"{basis}, with the trade's aliases", partial(_with_weights, resumes, weights, {})
        yield f"{basis}, without them", partial(_with_weights, resumes, weights, ALIASES)


def _with_weights(resumes: Path, weights: dict[str, Weights], without: dict[str, str], pair: Pair) -> Answer:
    question, resume = question_of(pair.question, without.get(pair.trade, "")), resume_at(resumes / pair.file)
    if isinstance(question, Requirement):
        return answer_requirement(question, resume, weights[pair.trade])
    return answer(question, resume)


def other_trades() -> Iterator[Pair]:
    labels = tomllib.loads(Path(__file__).with_name("other_trades.toml").read_text(encoding="utf-8"))
    trades = labels.pop("trades").split()
    for question, own in labels.items():
        for trade in (trade for trade in trades if trade not in own["unclear"]):
            yield Pair(f"livecareer-{trade}.pdf", question, trade in own, own.get(trade, []))


def simulated(resumes: Path, random: Random, pair: Pair) -> Answer:
    """Each run points at the labelled passages, and errs by itself, on the control questions too."""
    passages = resume_at(resumes / pair.file).passages
    right = tuple(passage.span for passage in passages if pair.is_right(passage.quote))[:3]
    votes = []
    for run in range(1, _RUNS + 1):
        wrong = () if pair.answer else (random.choice(passages).span,)
        spans = wrong if random.random() < _NOISE else right
        careless, thorough = random.random() < _NOISE, random.random() >= _NOISE
        votes.append(Vote(run, "simulation", spans, careless=careless, thorough=thorough))
    return as_shipped(resumes, pair, votes)


def real_model(scorer: Path, pairs: Sequence[Pair], resumes: Path, endpoint: Endpoint) -> None:
    """On the resumes that give most pairs for their length, since a local model is slow."""
    asked = [pair for pair in pairs if isinstance(question_of(pair.question), Requirement)]
    counts = Counter(pair.file for pair in asked)
    votes: dict[tuple[str, str], list[Vote]] = {}
    for file in sorted(counts, key=lambda file: len("".join(resume_at(resumes / file).texts)) / counts[file]):
        if len(votes) >= _MODEL_PAIRS:
            break
        document = read_document((resumes / file).read_bytes())
        shown = masked_passages(document, run_readers(document), resume_at(resumes / file).passages)
        texts = [pair.question for pair in asked if pair.file == file]
        runs = [ask_model(shown, texts, endpoint, run) for run in range(1, _RUNS + 1)]
        votes |= {(file, text): [run.votes[text] for run in runs] for text in texts}
        print(
            file, [(vote.failed, vote.careless, vote.thorough) for vote in votes[file, texts[0]]], flush=True
        )

    def one_run(pair: Pair) -> Answer:
        quotes = {passage.span: passage.quote for passage in resume_at(resumes / pair.file).passages}
        spans = votes[pair.file, pair.question][0].spans
        return Answer(
            Finding.FOUND if spans else Finding.NOT_FOUND, tuple(Quote(span, quotes[span]) for span in spans)
        )

    chosen = [pair for pair in asked if (pair.file, pair.question) in votes]
    row(scorer, "no model", chosen, partial(as_shipped, resumes))
    row(scorer, "one run at its word", chosen, one_run)
    row(scorer, "agreed", chosen, lambda pair: as_shipped(resumes, pair, votes[pair.file, pair.question]))


def speed(pairs: Sequence[Pair], resumes: Path) -> None:
    """From stored passages and vectors, as a worker has them."""
    read = [resume_at(resumes / file) for file in dict.fromkeys(pair.file for pair in pairs)]
    stored = [(to_text(tuple[Passage, ...], each.passages), each) for each in (read * _RESUMES)[:_RESUMES]]
    for text in ("Has hired or trained staff", "Has a bachelor's degree or higher", "5 years in sales"):
        started = time.process_time()
        question = question_of(text)
        for passages, each in stored:
            loaded: Resume = replace(each, passages=from_text(tuple[Passage, ...], passages))
            answer(question, loaded)
        print(f"{text}: {time.process_time() - started:.1f} s of processor time for {_RESUMES} resumes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--other-trades", type=Path)
    parser.add_argument("--model", nargs=2, metavar=("URL", "NAME"))
    options = parser.parse_args()
    pairs, resumes = pairs_in(options.questions / "labels.json"), options.questions / "resumes"
    if options.model:
        real_model(
            options.scorer, pairs, resumes, Endpoint(options.model[0], (options.model[1],), timeout=1800)
        )
        return
    if options.other_trades:
        row(options.scorer, "other trades", list(other_trades()), partial(as_shipped, options.other_trades))
    for name, answering in left_out(pairs, resumes):
        row(options.scorer, f"trade left out, {name}", pairs, answering)
    row(options.scorer, "as shipped", pairs, partial(as_shipped, resumes))
    for seed in range(_SEEDS):
        row(options.scorer, f"simulation {seed}", pairs, partial(simulated, resumes, Random(seed)))
    for pair in pairs_in(options.questions / "time.json"):
        result = as_shipped(resumes, pair)
        if result.finding is not (Finding.FOUND if pair.answer else Finding.NOT_FOUND):
            print(
                pair.file, pair.question, "is labelled", pair.answer, "and got", result.finding, result.note
            )
    speed(pairs, resumes)


if __name__ == "__main__":
    main()
