"""A query with its aliases applied, and what it says about one applicant's stored words."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from extraction.skills import Skills
from recruiter.indexing.fields import SHORT_NAME, Field, marked, whole_skill
from recruiter.indexing.words import is_short, words_of
from recruiter.search.aliases import aliases_of
from recruiter.search.syntax import And, Expression, Not, Term, terms
from recruiter.search.traits import trait_warning


class Answer(IntEnum):
    """In this order, AND is the least and OR the greatest."""

    NO = -1
    MAYBE = 0
    YES = 1


@dataclass(frozen=True)
class Needle:
    """Stored words that have to stand side by side."""

    words: tuple[str, ...]
    prefix: bool = False

    @cached_property
    def text(self) -> str:
        return f" {' '.join(self.words)}{'' if self.prefix else ' '}"


@dataclass(frozen=True, slots=True)
class Needles:
    """All the ways in which a resume can have one term."""

    in_facts: tuple[Needle, ...]
    in_doubted_facts: tuple[Needle, ...]
    in_text: tuple[Needle, ...]
    # A term with a field asks for a fact. Its words elsewhere in the text only call for a look.
    text_is_enough: bool

    @property
    def searched(self) -> tuple[Needle, ...]:
        return self.in_facts + self.in_doubted_facts + (self.in_text if self.text_is_enough else ())

    def answer(self, words: str) -> Answer:
        if holds(words, self.in_facts):
            return Answer.YES
        if holds(words, self.in_text):
            return Answer.YES if self.text_is_enough else Answer.MAYBE
        return Answer.MAYBE if holds(words, self.in_doubted_facts) else Answer.NO


def holds(words: str, needles: Iterable[Needle]) -> bool:
    return any(needle.text in words for needle in needles)


class Query:
    def __init__(self, expression: Expression, skills: Skills) -> None:
        self.expression = expression
        self.aliases = {term: aliases_of(term, skills) for term, _ in terms(expression)}
        self.needles = {term: _needles(term, names, skills) for term, names in self.aliases.items()}

    @property
    def applied_aliases(self) -> list[tuple[str, tuple[str, ...]]]:
        return list({term.text: names for term, names in self.aliases.items() if names}.items())

    @property
    def warning(self) -> str:
        return trait_warning(self.expression)

    def answer(self, words: str) -> Answer:
        """For a column, where doubt is an answer of its own."""
        return self._answer(self.expression, words)

    def finds(self, words: str) -> bool:
        """For a search. A fact in doubt counts as there, and is no ground for NOT to leave someone out."""
        return self._finds(self.expression, words, negated=False)

    def searched(self, term: Term, *, negated: bool) -> tuple[Needle, ...]:
        needles = self.needles[term]
        return tuple(each for each in needles.searched if not (negated and each in needles.in_doubted_facts))

    def _answer(self, expression: Expression, words: str) -> Answer:
        if isinstance(expression, Term):
            return self.needles[expression].answer(words)
        if isinstance(expression, Not):
            return Answer(-self._answer(expression.part, words))
        combine = min if isinstance(expression, And) else max
        return combine(self._answer(part, words) for part in expression.parts)

    def _finds(self, expression: Expression, words: str, *, negated: bool) -> bool:
        if isinstance(expression, Term):
            return holds(words, self.searched(expression, negated=negated))
        if isinstance(expression, Not):
            return not self._finds(expression.part, words, negated=not negated)
        combine = all if isinstance(expression, And) else any
        return combine(self._finds(part, words, negated=negated) for part in expression.parts)


def _needles(term: Term, aliases: tuple[str, ...], skills: Skills) -> Needles:
    is_skill = not term.prefix and term.field in (Field.SKILL, None) and bool(skills.canonical(term.text))
    field = term.field or (Field.SKILL if is_skill else None)
    names = (term.text, *aliases)
    in_facts = [words_of(name) for name in names]
    if field is Field.SKILL and not term.prefix:
        in_facts += [(whole_skill(name),) for name in names]

    in_text = []
    for name in names:
        words, typed = words_of(name), name is term.text
        if len(words) == 1 and is_short(words[0]) and field and not (typed and term.quoted):
            in_text.append(marked(SHORT_NAME, words))  # Go the language, and not "go"
        elif typed or name not in skills.exact:  # "Express" in a text is seldom Express.js
            in_text.append(words)

    def needles(found: Iterable[tuple[str, ...]]) -> tuple[Needle, ...]:
        return tuple(Needle(words, term.prefix) for words in dict.fromkeys(found))

    return Needles(
        in_facts=needles(marked(field, words) for words in in_facts) if field else (),
        in_doubted_facts=needles(marked(field, words, doubted=True) for words in in_facts) if field else (),
        in_text=needles(in_text),
        text_is_enough=term.field is None,
    )
