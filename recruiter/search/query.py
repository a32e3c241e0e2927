"""A query with its aliases applied, and what it says about one applicant's stored words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from extraction.skills import Skills
from recruiter.indexing.fields import BREAK, SHORT_NAME, Field, marked, whole_skill
from recruiter.indexing.words import is_short, words_of
from recruiter.search.aliases import aliases_of
from recruiter.search.syntax import And, Expression, Not, Term, terms
from recruiter.search.traits import trait_warning


class Answer(IntEnum):
    """The values are ordered so that AND is the minimum of its terms, and OR the maximum."""

    NO = -1
    MAYBE = 0
    YES = 1


@dataclass(frozen=True)
class Needle:
    """A word or phrase to look for among a resume's stored words."""

    words: tuple[str, ...]
    prefix: bool = False

    @cached_property
    def text(self) -> str:
        return f" {' '.join(self.words)}{'' if self.prefix else ' '}"


class Words:
    """The stored words of an applicant's files, which are empty for a file that is not read."""

    def __init__(self, files: Sequence[str], asked: frozenset[str] | None = None) -> None:
        """`asked` are the `first_words` of the queries to come, which spares an opening megabytes of sets."""
        self._asked = asked
        self.text = BREAK.join(filter(None, files))
        self.complete = all(files)

    @cached_property
    def distinct(self) -> frozenset[str]:
        words = self.text.split(" ")
        return frozenset(words) if self._asked is None else self._asked.intersection(words)


class AnyOf(tuple[Needle, ...]):
    """A column with its aliases can have sixty needles, and the sets spare scanning the text for each."""

    @cached_property
    def _single_words(self) -> frozenset[str]:
        return frozenset(each.words[0] for each in self if len(each.words) == 1 and not each.prefix)

    @cached_property
    def _phrases(self) -> dict[str, list[Needle]]:
        """The needles of several words, grouped by their first word."""
        phrases = defaultdict(list)
        for needle in self:
            if len(needle.words) > 1:
                phrases[needle.words[0]].append(needle)
        return dict(phrases)

    @cached_property
    def _prefixes(self) -> list[Needle]:
        return [needle for needle in self if needle.prefix and len(needle.words) == 1]

    def within(self, words: Words) -> bool:
        distinct = words.distinct
        if not distinct.isdisjoint(self._single_words):
            return True
        if self._phrases:
            for first in distinct.intersection(self._phrases):
                if holds(words.text, self._phrases[first]):
                    return True
        return bool(self._prefixes) and holds(words.text, self._prefixes)


@dataclass(frozen=True, slots=True)
class Needles:
    """All the ways in which a resume can have one term."""

    in_facts: AnyOf
    in_doubted_facts: AnyOf
    in_text: AnyOf
    # A term with a field asks for a fact. Its words elsewhere in the text only call for a look.
    text_is_enough: bool

    def searched(self, *, negated: bool) -> tuple[Needle, ...]:
        """A fact in doubt counts as there, but is no ground for NOT to leave someone out."""
        in_text = self.in_text if self.text_is_enough else ()
        return (*self.in_facts, *in_text, *(() if negated else self.in_doubted_facts))

    def answer(self, words: Words) -> Answer:
        if self.in_facts.within(words):
            return Answer.YES
        if self.in_text.within(words):
            return Answer.YES if self.text_is_enough else Answer.MAYBE
        return Answer.MAYBE if self.in_doubted_facts.within(words) else Answer.NO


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
    def first_words(self) -> set[str]:
        groups = ((each.in_facts, each.in_doubted_facts, each.in_text) for each in self.needles.values())
        return {needle.words[0] for group in groups for needles in group for needle in needles}

    @property
    def warning(self) -> str:
        return trait_warning(self.expression)

    def answer(self, words: Words) -> Answer:
        """The answer for a column, where doubt is an answer of its own."""
        return self._answer(self.expression, words)

    def finds(self, words: Words) -> bool:
        """Whether a search lists this applicant."""
        return self._finds(self.expression, words, negated=False)

    def _answer(self, expression: Expression, words: Words) -> Answer:
        if isinstance(expression, Term):
            return self.needles[expression].answer(words)
        if isinstance(expression, Not):
            return Answer(-self._answer(expression.part, words))
        combine = min if isinstance(expression, And) else max
        return combine(self._answer(part, words) for part in expression.parts)

    def _finds(self, expression: Expression, words: Words, *, negated: bool) -> bool:
        if isinstance(expression, Term):
            return holds(words.text, self.needles[expression].searched(negated=negated))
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

    def needles(found: Iterable[tuple[str, ...]]) -> AnyOf:
        return AnyOf(Needle(words, term.prefix) for words in dict.fromkeys(found))

    return Needles(
        in_facts=needles(marked(field, words) for words in in_facts if field),
        in_doubted_facts=needles(marked(field, words, doubted=True) for words in in_facts if field),
        in_text=needles(in_text),
        text_is_enough=term.field is None,
    )
