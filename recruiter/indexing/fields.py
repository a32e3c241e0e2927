"""A fact's words are stored marked with their field, so that one test serves text and facts alike.

The title "Staff Nurse" is stored as " title:staff title:nurse ", and as " title?staff title?nurse " while it
is in doubt.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from extraction.claims import Kind
from extraction.skills import skill_key
from recruiter.indexing.words import LONGEST_WORD, is_short, short_names, spellings_of

BREAK = "|"  # no phrase runs across it
SHORT_NAME = "short"


class Field(StrEnum):
    SKILL = "skill"
    CERTIFICATION = "certification"
    LANGUAGE = "language"
    DEGREE = "degree"
    TITLE = "title"
    EMPLOYER = "employer"
    SCHOOL = "school"
    LOCATION = "location"
    NAME = "name"


FIELD_OF: dict[str, Field] = {
    Kind.SKILL: Field.SKILL,
    Kind.SKILL_MENTION: Field.SKILL,
    Kind.CERTIFICATION: Field.CERTIFICATION,
    Kind.LANGUAGE: Field.LANGUAGE,
    Kind.EDUCATION_DEGREE: Field.DEGREE,
    Kind.JOB_TITLE: Field.TITLE,
    Kind.JOB_EMPLOYER: Field.EMPLOYER,
    Kind.EDUCATION_INSTITUTION: Field.SCHOOL,
    Kind.LOCATION: Field.LOCATION,
    Kind.NAME: Field.NAME,
}


def marked(field: str, words: Iterable[str], *, doubted: bool = False) -> tuple[str, ...]:
    return tuple(f"{field}{'?' if doubted else ':'}{word}" for word in words)


def whole_skill(name: str) -> str:
    """One word for a skill however it is spaced, so that "PowerBI" is "Power BI"."""
    return f"={skill_key(name)[:LONGEST_WORD]}"


@lru_cache(maxsize=20_000)
def fact_words(field: Field, value: str, doubted: bool) -> str:
    """A fact's words, marked with its field and with a space at each end, like all stored words."""
    ways = spellings_of(value)
    if field is Field.SKILL:
        # "Embedded C" has the skill C, and "Class C licence" has not.
        names = (value, *(word for word, _ in short_names(value) if is_short(word)))
        ways += [(whole_skill(name),) for name in names]
    return BREAK.join(f" {' '.join(marked(field, words, doubted=doubted))} " for words in dict.fromkeys(ways))
