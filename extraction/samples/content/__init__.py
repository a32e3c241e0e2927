"""What resumes are made of: a TOML file for each language, and one of names.

In any string, `a|b` gives the masculine and feminine forms, `{}` stands for one of the language's
`stems`, and `#` for a digit.
"""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("??.toml")))


@dataclass(frozen=True)
class Trade:
    titles: list[str]  # junior first
    employers: list[str]
    duties: list[str]
    skills: list[str]
    tools: list[str]
    degrees: list[str]  # lowest first
    certifications: list[str]
    schools: list[str] = field(default_factory=list)  # in place of the language's universities
    summary: str = ""


@dataclass(frozen=True)
class Region:
    cities: list[str]
    phones: list[str]
    streets: list[str]


@dataclass(frozen=True)
class Content:
    cultures: list[str]  # keys of names.toml; repeat one to make it commoner
    regions: list[Region]
    stems: list[str]
    universities: list[str]
    schools: list[str]
    school_degrees: list[str]
    study_notes: list[str]
    duties: list[str]  # those that suit any trade
    soft_skills: list[str]
    summaries: list[str]
    levels: list[str]  # of a spoken language, native first
    issuers: list[str]
    volunteering: list[list[str]]  # organisation and role
    projects: dict[str, str]
    awards: list[str]
    hobbies: list[str]
    letter: list[str]
    date_formats: list[str]  # CLDR patterns, or "era"
    ranges: list[str]
    open_ranges: list[str]
    words: dict[str, list[str]]  # headings and captions, each with its synonyms
    forms: dict[str, dict[str, str]]  # the fixed wording of each form that exists in this language
    trades: dict[str, Trade]


@dataclass(frozen=True)
class Names:
    """Names in other scripts are `written/latin`, or `written/latin/kana`."""

    female: list[str]
    male: list[str]
    family: list[str]
    patterns: list[str] = field(default_factory=lambda: ["{given} {family}"])
    middle: list[str] = field(default_factory=lambda: [""])


@cache
def content(language: str) -> Content:
    if language not in LANGUAGES:
        raise ValueError(f"There are no samples in {language!r}. Choose from {', '.join(LANGUAGES)}.")
    table = dict(_load(language))
    table["regions"] = [Region(**region) for region in table["regions"]]
    table["trades"] = {name: Trade(**trade) for name, trade in table["trades"].items()}
    return Content(**table)


def names(culture: str) -> Names:
    return Names(**_load("names")[culture])


@cache
def _load(stem: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{stem}.toml").read_text(encoding="utf-8"))
