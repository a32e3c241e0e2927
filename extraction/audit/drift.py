"""Whether a model reads the canaries as it did on the day of the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import sqrt
from statistics import fmean, median_low, pstdev

from extraction.audit.canaries import canaries, read_canary
from extraction.audit.change import Statement, Statements, change, claimed
from extraction.audit.findings import Finding, Level
from extraction.audit.questions import ask_canary
from extraction.audit.trials import distinct, require_answers, require_replies
from extraction.claims import Kind
from extraction.llm.endpoint import Endpoint

_PASSES = 2  # so that every sample has its own noise floor, and can serve as a baseline
_LEAST_SHIFT = 0.05  # of the facts, above the noise floor
_LEAST_SHIFT_OF_PASSAGES = 0.2  # there are about eight, and one more or fewer is no alarm
_QUESTIONS = "questions"  # the canary that is asked questions
_STANDARD_ERRORS = 4  # wide, because the check runs every day and a false alarm teaches people to ignore it
_TOKEN_SLACK = 4  # some chat templates include today's date


@dataclass(frozen=True, slots=True)
class Answer:
    """One run's claims about one canary, for each pass."""

    canary: str
    run: int
    model: str
    request: str
    statements: tuple[Statements, ...]
    prompt_tokens: tuple[int | None, ...]
    answered_by: str
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Shift:
    """How much the answers changed, as shares of the facts."""

    changed: float
    noise: float
    limit: float


def ask_canaries(endpoint: Endpoint) -> list[Answer]:
    answers = []
    for name, number in product(canaries(), range(1, endpoint.runs + 1)):
        runs = [read_canary(name, endpoint, number) for _ in range(_PASSES)]
        require_answers(runs)
        answers.append(
            Answer(
                canary=name,
                run=number,
                model=endpoint.model_for(number),
                request=runs[0].request,
                statements=tuple(claimed(run.reading) for run in runs),
                prompt_tokens=tuple(run.prompt_tokens for run in runs),
                answered_by=runs[-1].answered_by,
                fingerprint=runs[-1].fingerprint,
            )
        )
    return [*answers, *(_questions(endpoint, number) for number in range(1, endpoint.runs + 1))]


def _questions(endpoint: Endpoint, number: int) -> Answer:
    """Each passage that is pointed at for a question counts as a statement."""
    runs = [ask_canary(endpoint, number) for _ in range(_PASSES)]
    require_replies(run.failure for run in runs)
    statements = tuple(
        tuple(
            Statement(Kind.SKILL_MENTION, None, f"{question}: {span.start}")
            for question, vote in run.votes.items()
            for span in vote.spans
        )
        for run in runs
    )
    # The tokens and the model's name are watched on the other canaries.
    untold = (None,) * _PASSES
    return Answer(
        _QUESTIONS, number, endpoint.model_for(number), runs[0].prompt_version, statements, untold, "", ""
    )


def drift(baseline: Sequence[Answer], today: Sequence[Answer]) -> list[Finding]:
    """Model by model, so that a steady one does not hide one that moved."""
    before = {(answer.canary, answer.run): answer for answer in baseline}
    findings: list[Finding] = []
    for model in dict.fromkeys(answer.model for answer in today):
        own = (answer for answer in today if answer.model == model and (answer.canary, answer.run) in before)
        both = [(before[answer.canary, answer.run], answer) for answer in own]
        if pairs := [pair for pair in both if pair[0].canary != _QUESTIONS]:
            findings += (_facts(model, pairs), *_tokens(model, pairs), *_identity(model, pairs))
        if pairs := [pair for pair in both if pair[0].canary == _QUESTIONS]:
            findings.append(_pointing(model, pairs))
    return findings


def shift(pairs: Sequence[tuple[Answer, Answer]]) -> Shift:
    noise = [change(*old.statements).share for old, _ in pairs]
    changed = [
        change(*sides).share for old, new in pairs for sides in product(old.statements, new.statements)
    ]
    margin = max(_LEAST_SHIFT, _STANDARD_ERRORS * pstdev(noise) / sqrt(len(noise)))
    return Shift(fmean(changed), fmean(noise), fmean(noise) + margin)


def _facts(model: str, pairs: Sequence[tuple[Answer, Answer]]) -> Finding:
    moved = shift(pairs)
    figures = f"{moved.changed:.0%} of the canaries' facts differ from the baseline"
    figures += f", against a noise floor of {moved.noise:.0%}."
    if moved.changed > moved.limit:
        return Finding(Level.PROBLEM, "facts-shifted", model, f"The model reads differently: {figures}")
    return Finding(Level.FINE, "facts-steady", model, figures)


def _pointing(model: str, pairs: Sequence[tuple[Answer, Answer]]) -> Finding:
    moved = shift(pairs)
    figures = f"{moved.changed:.0%} of the passages that it points at for questions differ from the baseline"
    figures += f", against a noise floor of {moved.noise:.0%}."
    if moved.changed > max(moved.limit, moved.noise + _LEAST_SHIFT_OF_PASSAGES):
        return Finding(Level.PROBLEM, "answers-shifted", model, f"The model answers differently: {figures}")
    return Finding(Level.FINE, "answers-steady", model, figures)


def _tokens(model: str, pairs: Sequence[tuple[Answer, Answer]]) -> Iterator[Finding]:
    # Where two passes are counted differently, the server leaves out what it had cached.
    extra = [
        new.prompt_tokens[0] - old.prompt_tokens[0]
        for old, new in pairs
        if old.request == new.request
        and old.prompt_tokens[0]
        and new.prompt_tokens[0]
        and len(set(old.prompt_tokens)) == len(set(new.prompt_tokens)) == 1
    ]
    usual = median_low(extra) if extra else 0
    if usual > _TOKEN_SLACK:
        message = (
            f"The same request now counts {usual} more tokens. The server seems to add a prompt of its own."
        )
        yield Finding(Level.PROBLEM, "prompt-grew", model, message)
    elif usual < -_TOKEN_SLACK:
        cause = "The server drops part of it, or has stopped adding a prompt of its own."
        yield Finding(
            Level.PROBLEM,
            "prompt-shrank",
            model,
            f"The same request now counts {-usual} fewer tokens. {cause}",
        )


def _identity(model: str, pairs: Sequence[tuple[Answer, Answer]]) -> Iterator[Finding]:
    for field, noun in (("answered_by", "model that answers"), ("fingerprint", "server's fingerprint")):
        old, new = (distinct(getattr(answer, field) for answer in side) for side in zip(*pairs, strict=True))
        if old and new and set(old).isdisjoint(new):
            yield Finding(
                Level.NOTE, "renamed", model, f"The {noun} was {', '.join(old)} and is now {', '.join(new)}."
            )
