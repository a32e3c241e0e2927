"""Notices a query that asks about a protected trait. A list of words: it warns, and proves nothing."""

import tomllib
from functools import cache
from pathlib import Path

from extraction.vocabulary import split_terms
from recruiter.indexing.words import words_of
from recruiter.search.syntax import Expression, terms


def trait_warning(expression: Expression) -> str:
    """A warning if a term looks like a protected trait, and otherwise empty."""
    harmless, traits = _lists()
    asked = f" {' '.join(word for term, _ in terms(expression) for word in words_of(term.text))} "
    for phrase in harmless:
        asked = asked.replace(phrase, " ")
    found = [trait for trait, phrases in traits.items() if any(phrase in asked for phrase in phrases)]
    if not found:
        return ""
    return (
        f"This may ask about {' and '.join(found)}, which the law protects in many places. "
        "Ask about what the job needs instead."
    )


@cache
def _lists() -> tuple[list[str], dict[str, list[str]]]:
    lists = tomllib.loads(Path(__file__).with_name("traits.toml").read_text(encoding="utf-8"))
    return _phrases(lists["harmless"]), {trait: _phrases(text) for trait, text in lists["traits"].items()}


def _phrases(text: str) -> list[str]:
    return [
        " " + " ".join(words_of(each)) + ("" if each.endswith("*") else " ") for each in split_terms(text)
    ]
