"""Other ways to say what a question asks for: synonyms, and what a general word covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from extraction.questions.matching.words import DATA, ENGLISH, split_words, stem, stems
from extraction.skills import EXACT
from extraction.vocabulary import fold, split_terms, terms

_JOB_TITLES = "@titles"  # stands for the plural of every job title


class Form(NamedTuple):
    """One way to write something."""

    stems: tuple[str, ...]
    exact: str = ""  # the first word must be just this, or in lower case this in any case

    def allows(self, word: str) -> bool:
        singular = word[:-1] if word[-1] == "s" and word[:-1].isupper() else word
        return not self.exact or self.exact in (singular, fold(singular))


class Group(NamedTuple):
    synonyms: list[str]
    narrower: list[str]  # each of these states the synonyms, but not the other way round
    related: list[str]  # these only hint at them


def form_of(spelling: str, language: str = ENGLISH) -> Form:
    text = spelling.removeprefix(EXACT)
    if text == spelling and text.isalpha() and text.isupper():
        # An abbreviation has no endings: PAYE is not "paid".
        return Form(stems(text, language), fold(text))
    return Form(stems(text, language), split_words(text)[0] if text != spelling else "")


def variants(spelling: str, language: str = ENGLISH) -> Iterator[Form]:
    """Also as one word, since people write "back-up", "back up" and "backup"."""
    yield form_of(spelling, language)
    words = [word for word in split_words(spelling) if word[0].isalnum()]
    if len(words) == 2 and not spelling.startswith(EXACT):
        yield Form((stem("".join(words), language),))


class Aliases:
    def __init__(self, groups: Iterable[Group]) -> None:
        self._groups: defaultdict[tuple[str, ...], list[tuple[Form, Group]]] = defaultdict(list)
        self._phrases: set[tuple[str, ...]] = set()
        for group in groups:
            self._phrases.update(stems(each) for each in (*group.synonyms, *group.narrower) if " " in each)
            for form in (form for synonym in group.synonyms for form in variants(synonym)):
                self._groups[form.stems].append((form, group))

    def _of(self, text: str) -> list[Group]:
        first = next(iter(split_words(text)), "")
        return [group for form, group in self._groups.get(stems(text), ()) if form.allows(first)]

    def knows(self, text: str) -> bool:
        return bool(self._of(text))

    def is_phrase(self, text: str) -> bool:
        return stems(text) in self._phrases or self.knows(text)

    def synonyms(self, text: str) -> set[str]:
        return {word for group in self._of(text) for word in group.synonyms}

    def stating(self, text: str) -> set[str]:
        """The synonyms and what they cover. A narrower word brings what it covers in turn."""
        found = {word for group in self._of(text) for word in (*group.synonyms, *group.narrower)}
        for narrower in [word for group in self._of(text) for word in group.narrower]:
            for group in () if narrower.startswith(EXACT) else self._of(narrower):
                if stems(group.synonyms[0]) == stems(narrower):
                    found.update(group.synonyms, group.narrower)
        return found

    def hinting(self, text: str) -> set[str]:
        return {word for group in self._of(text) for word in group.related}


@cache
def built_in_aliases(without: str = "") -> Aliases:
    """`without` names a trade whose file is left out, to measure how a trade fares that has none."""
    paths = [path for path in sorted((DATA / "aliases").glob("*.txt")) if path.stem != without]
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths).replace("\n  ", " ")
    return Aliases(_group(line) for line in text.splitlines() if line and not line.startswith("#"))


def _group(line: str) -> Group:
    stating, _, related = line.partition("~")
    synonyms, _, narrower = stating.partition(">")
    plurals = ", ".join(f"{EXACT}{title}s" for title in terms("words", "title") if title.isalpha())
    return Group(*(split_terms(part.replace(_JOB_TITLES, plurals)) for part in (synonyms, narrower, related)))
