"""A query with its aliases applied, and the one place that says what AND, OR, NOT and doubt mean."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, reduce
from operator import and_, or_
from typing import TypeVar

from extraction.skills import Skills
from recruiter.indexing.fields import BREAK, SHORT_NAME, Field, marked, whole_skill
from recruiter.indexing.words import is_short, spellings_of
from recruiter.search.aliases import aliases_of
from recruiter.search.syntax import And, Expression, Not, Term, terms
from recruiter.search.traits import trait_warning

Truth = TypeVar("Truth")  # anything with & and |: a bool for one applicant, or SQL for all of them


class Asked(Enum):
    """How a fact in doubt counts."""

    SURELY = auto()  # against the applicant: a column's "found"
    POSSIBLY = auto()  # for the applicant: a column's "needs a look"
    SEARCHED = auto()  # for the applicant too, but words that were not read as the field don't count


@dataclass(frozen=True)
class Needle:
    """A word or phrase to look for among a resume's stored words."""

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
    def sure(self) -> tuple[Needle, ...]:
        return (*self.in_facts, *(self.in_text if self.text_is_enough else ()))

    @property
    def possible(self) -> tuple[Needle, ...]:
        return (*self.in_facts, *self.in_text, *self.in_doubted_facts)

    def counted(self, asked: Asked, *, negated: bool) -> tuple[Needle, ...]:
        """Under a NOT it is the other way round: a doubt is no ground for leaving someone out."""
        if asked is Asked.SURELY:
            return self.possible if negated else self.sure
        if negated:
            return self.sure
        return self.possible if asked is Asked.POSSIBLY else (*self.sure, *self.in_doubted_facts)


def holds(words: str, needles: Iterable[Needle]) -> bool:
    return any(needle.text in words for needle in needles)


def having(files: Sequence[str]) -> Callable[[Sequence[Needle], bool], bool]:
    """The test that `Query.evaluate` needs, on the stored words of one applicant's files."""
    words = BREAK.join(files)
    return lambda needles, negated: holds(words, needles) != negated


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

    def evaluate(self, has: Callable[[Sequence[Needle], bool], Truth], asked: Asked) -> Truth:
        """`has(needles, negated)` tells whether any of them is there, or with `negated` that none is."""

        def truth(expression: Expression, negated: bool) -> Truth:
            if isinstance(expression, Not):
                return truth(expression.part, not negated)
            if isinstance(expression, And):
                return reduce(or_ if negated else and_, (truth(part, negated) for part in expression.parts))
            parts = [expression] if isinstance(expression, Term) else expression.parts
            # Alternatives share one test, since most of a lookup's time goes on the rows that it finds.
            own = (self.needles[part] for part in parts if isinstance(part, Term))
            needles = [needle for each in own for needle in each.counted(asked, negated=negated)]
            truths = [has(needles, negated)] if needles else []
            truths += [truth(part, negated) for part in parts if not isinstance(part, Term)]
            return reduce(and_ if negated else or_, truths)

        return truth(self.expression, False)


def _needles(term: Term, aliases: tuple[str, ...], skills: Skills) -> Needles:
    is_skill = not term.prefix and term.field in (Field.SKILL, None) and bool(skills.canonical(term.text))
    field = term.field or (Field.SKILL if is_skill else None)
    names = (term.text, *aliases)
    in_facts = [words for name in names for words in spellings_of(name)]
    if field is Field.SKILL and not term.prefix:
        in_facts = [words for words in in_facts if len(words) > 1 or not is_short(words[0])]
        in_facts += [(whole_skill(name),) for name in names]

    in_text = []
    for name in names:
        typed = name is term.text
        for words in spellings_of(name):
            if len(words) == 1 and is_short(words[0]) and field and not (typed and term.quoted):
                in_text.append(marked(SHORT_NAME, words))  # Go the language, and not "go"
            elif field is Field.DEGREE and words == ("master",) and not term.prefix:
                in_text += [(*words, after) for after in ("of", "in", "s", "degree")]  # not Scrum Master
            elif typed or name not in skills.exact:
                in_text.append(words)
            else:  # "express" in a text is seldom Express.js, but "in excel" and EXCEL are Excel
                in_text += [marked(SHORT_NAME, words), *((before, *words) for before in ("in", "using"))]

    def needles(found: Iterable[tuple[str, ...]]) -> tuple[Needle, ...]:
        return tuple(Needle(words, term.prefix) for words in dict.fromkeys(found))

    return Needles(
        in_facts=needles(marked(field, words) for words in in_facts if field),
        in_doubted_facts=needles(marked(field, words, doubted=True) for words in in_facts if field),
        in_text=needles(in_text),
        text_is_enough=term.field is None,
    )
