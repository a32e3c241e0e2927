"""The skill vocabulary: usual names and their aliases."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from extraction.vocabulary import DATA, fold, split_terms

EXACT = "!"  # before a spelling that is also an ordinary word
RELATED = "~"  # before one that may mean something else, which is kept but never matched


class Skill(NamedTuple):
    """`spellings` begins with the usual name. Any of them may be marked `EXACT`."""

    spellings: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.spellings[0].removeprefix(EXACT)


class Alias(NamedTuple):
    text: str
    canonical: str
    exact: bool  # counts in prose only with this very spelling


def skill_key(name: str) -> str:
    """Equal for spellings that differ only in case, accents, spaces and hyphens."""
    return "".join(fold(name).replace("-", " ").split())


class Skills:
    """Where two skills share a spelling, the earlier keeps it."""

    def __init__(self, skills: Iterable[Skill]) -> None:
        self.skills = tuple(skills)
        self._canonical: dict[str, str] = {}
        self._spellings: dict[str, list[str]] = {}
        aliases = []
        for skill in self.skills:
            for spelling in skill.spellings:
                if spelling.startswith(RELATED):
                    continue
                text = spelling.removeprefix(EXACT)
                if self._canonical.setdefault(skill_key(text), skill.name) == skill.name:
                    aliases.append(Alias(text, skill.name, spelling != text))
                    self._spellings.setdefault(skill.name, []).append(text)
        self.aliases = tuple(aliases)
        self.exact = frozenset(alias.text for alias in aliases if alias.exact)

    def canonical(self, name: str) -> str | None:
        return self._canonical.get(skill_key(name))

    def spellings(self, name: str) -> tuple[str, ...]:
        """Every spelling of the skill that has this one, the usual name first. Empty for an unknown one."""
        return tuple(self._spellings.get(self.canonical(name) or "", ()))


@cache
def built_in() -> Skills:
    lines = (DATA / "skills.txt").read_text(encoding="utf-8").splitlines()
    skills = (skill for line in lines if not line.startswith("#") for skill in line.split(";"))
    return Skills(Skill(tuple(spellings)) for skill in skills if (spellings := split_terms(skill)))


def canonical_skill(name: str) -> str | None:
    return built_in().canonical(name)
