"""Other names for what a term asks for: of skills, of languages and of levels of degree."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from extraction.skills import Skills
from extraction.vocabulary import locales, split_terms
from recruiter.indexing.fields import Field
from recruiter.indexing.words import words_of
from recruiter.search.syntax import Term

Names = dict[tuple[str, ...], tuple[str, ...]]

_LICENCE = re.compile(r"\b(licen)([cs])(?=es?\b)", re.IGNORECASE)


def aliases_of(term: Term, skills: Skills) -> tuple[str, ...]:
    """Other names for the term, without its own spelling."""
    words = words_of(term.text)
    if term.prefix:
        names: tuple[str, ...] = ()
    elif term.field is Field.LANGUAGE:
        names = language_names().get(words, ())
    elif term.field is Field.DEGREE:
        names = degree_names().get(words, ())
    elif term.field in (Field.SKILL, Field.CERTIFICATION, None):
        names = skills.spellings(term.text) or (_LICENCE.sub(_other_licence, term.text),)
    else:
        names = ()
    return tuple({words_of(name): name for name in names if words_of(name) not in (words, ())}.values())


def _other_licence(match: re.Match[str]) -> str:
    return match[1] + ("s" if match[2].lower() == "c" else "c")


@cache
def language_names() -> Names:
    """Maps the words of a language's name to its names in all the languages that resumes are read in."""
    by_code = defaultdict(list)
    for locale in locales():
        for code, name in locale.languages.items():
            if len(code) == 2:
                by_code[code].append(name)
    return {words_of(name): tuple(names) for names in by_code.values() for name in names}


@cache
def degree_names() -> Names:
    levels = tomllib.loads(Path(__file__).with_name("degrees.toml").read_text(encoding="utf-8"))
    return {
        words_of(name): tuple(split_terms(spellings))
        for names, spellings in levels.items()
        for name in names.split("/")
    }
