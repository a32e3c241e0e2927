"""The skill vocabulary: usual names and their aliases."""

from functools import cache
from typing import NamedTuple

from extraction.vocabulary import DATA, fold, split_terms


class Alias(NamedTuple):
    text: str
    canonical: str
    exact: bool  # also an ordinary word, so it counts in prose only with this very spelling


@cache
def aliases() -> tuple[Alias, ...]:
    found = []
    for line in (DATA / "skills.txt").read_text(encoding="utf-8").splitlines():
        for skill in [] if line.startswith("#") else line.split(";"):
            names = split_terms(skill)
            found += [Alias(name.lstrip("!"), names[0].lstrip("!"), name.startswith("!")) for name in names]
    return tuple(found)


def _key(name: str) -> str:
    return "".join(fold(name).replace("-", " ").split())


@cache
def _canonical_names() -> dict[str, str]:
    return {_key(alias.text): alias.canonical for alias in aliases()}


def canonical_skill(name: str) -> str | None:
    return _canonical_names().get(_key(name))
