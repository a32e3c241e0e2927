"""Tests a connection to each model, and names what is wrong. No applicant's text is sent."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from extraction.audit.canaries import canaries, read_canary
from extraction.audit.findings import Finding, Level
from extraction.grounding.quotes import QuoteFinder
from extraction.llm import failures
from extraction.llm.endpoint import Endpoint, ModelRun
from extraction.llm.prompt import Prompt

_CANARY = "one-line-entries"
_SYSTEM = "Reply with OK."
# Each of these words is one token in every common tokeniser, so the true count is known.
_FILLER = ("the", "of", "and", "to", "in", "for", "on", "with")
_SHORT = 8  # words
# Tokens that the short probe may take: its own 25 or so, and a chat template's, which is 35 for Llama 3.
_MOST_FOR_SHORT = 80
_COUNTED = 0.75  # of the filler, at least, when none of it was dropped


class _Result(NamedTuple):
    level: Level
    code: str
    message: str


def check_connection(endpoint: Endpoint) -> list[Finding]:
    """Three calls for each model: a short resume, a tiny prompt, and one as long as any that is ever sent."""
    return [
        Finding(level, code, model, message)
        for model in dict.fromkeys(endpoint.models)
        for level, code, message in _check(replace(endpoint, models=(model,)))
    ]


def _check(endpoint: Endpoint) -> Iterator[_Result]:
    run = read_canary(_CANARY, endpoint, 1)
    if failure := run.reading.failure:
        yield _Result(Level.PROBLEM, failure.code, failure.message)
        if failure not in failures.OF_THE_MODEL:
            return
    else:
        yield from _reading(run, canaries()[_CANARY], endpoint)
    try:
        yield from _token_counts(endpoint)
    except failures.RunFailed as error:
        message = (
            f"A short resume gets through, but a test of the token count did not. {error.failure.message}"
        )
        yield _Result(Level.PROBLEM, error.failure.code, message)


def _reading(run: ModelRun, text: str, endpoint: Endpoint) -> Iterator[_Result]:
    claims, finder = run.reading.claims, QuoteFinder(text)
    found = sum(bool(finder.find(claim.quote)) for claim in claims)
    answered = f"Answered as {run.answered_by or 'an unnamed model'} in {run.seconds:.1f} s."
    yield _Result(Level.FINE, "answers", answered)
    quotes = f"{found} of its {len(claims)} quotes from a test resume are in the text."
    if 2 * found > len(claims):
        yield _Result(Level.FINE, "quotes", quotes)
    else:
        yield _Result(Level.PROBLEM, "misquotes", f"{quotes} This model will add little to spaCy.")
    if run.parameters.get("response_format") != "json_schema":
        yield _Result(
            Level.NOTE, "no-schema", "The server refuses JSON schemas, so more replies will be malformed."
        )
    asked = ["temperature", "seed", *(["reasoning_effort"] if endpoint.reasoning else [])]
    if refused := [name for name in asked if name not in run.parameters]:
        yield _Result(Level.NOTE, "refused-parameters", f"Runs go without {' and '.join(refused)}.")


def _token_counts(endpoint: Endpoint) -> Iterator[_Result]:
    from extraction.llm.reader import reply_tokens

    length = reply_tokens(endpoint)
    short, long = _count(endpoint, _SHORT), _count(endpoint, length)
    if not short or not long or short == long:
        message = "The server does not count tokens, so a hidden prompt or truncation cannot be seen."
        yield _Result(Level.NOTE, "no-token-count", message)
        return
    if short > _MOST_FOR_SHORT:
        message = f"The server seems to add a prompt of its own: it counted {short} tokens for about 25."
        yield _Result(Level.PROBLEM, "hidden-prompt", message)
    if long - short < _COUNTED * (length - _SHORT):
        counted = f"It counted {long:,} tokens of more than {length:,}."
        yield _Result(Level.PROBLEM, failures.TRUNCATED.code, f"{failures.TRUNCATED.message} {counted}")
    elif short <= _MOST_FOR_SHORT:
        yield _Result(Level.FINE, "token-count", "The token counts show no hidden prompt and no truncation.")


def _count(endpoint: Endpoint, words: int) -> int | None:
    from extraction.llm.chat import Chat

    # Some servers leave out of the count what they had cached, so no two probes start alike.
    system = f"{secrets.randbelow(10**6)}. {_SYSTEM}"
    prompt = Prompt(system, " ".join(_FILLER[i % len(_FILLER)] for i in range(words)), {}, 0.0, seed=1)
    usage = Chat(endpoint, endpoint.models[0], prompt, reply_tokens=16).ask(prompt).usage
    return usage.prompt_tokens if usage else None
