"""Compares the lines of `extract --json` with label files. docs/accuracy.md gives the rules."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from typing import Any, NamedTuple

Json = dict[str, Any]

_LISTS = {
    "email": "emails",
    "phone": "phones",
    "skill": "skills",
    "language": "languages",
    "certification": "certifications",
}
_ENTRIES = {
    "job": ("jobs", ("employer", "title", "start", "end")),
    "education": ("education", ("institution", "degree", "start", "end")),
}
_ALIKE = 0.9


class Outcome(NamedTuple):
    """A label with its fact, a label that was missed, or a fact that is wrong."""

    kind: str
    label: str | None
    fact: Json | None

    @property
    def is_right(self) -> bool:
        return self.label is not None and self.fact is not None

    @property
    def is_verified(self) -> bool:
        return self.fact is not None and self.fact["state"] == "verified"

    def __str__(self) -> str:
        found = f"{self.fact['state']}: {self.fact['value']}" if self.fact else f"missed: {self.label}"
        return f"{self.kind} {found}"


@dataclass(frozen=True, slots=True)
class Figures:
    labels: int
    f1: float
    verified_precision: float
    verified_recall: float
    flagged: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Figures":
        labels = sum(outcome.label is not None for outcome in outcomes)
        facts = sum(outcome.fact is not None for outcome in outcomes)
        right = sum(outcome.is_right for outcome in outcomes)
        verified = [outcome.is_right for outcome in outcomes if outcome.is_verified]
        shares = [
            (2 * right, labels + facts),
            (sum(verified), len(verified)),
            (sum(verified), labels),
            (facts - len(verified), facts),
        ]
        return cls(labels, *(round(part / max(whole, 1), 3) for part, whole in shares))


def outcomes(labels: Json, facts: Sequence[Json]) -> Iterator[Outcome]:
    yield from _paired("name", [labels["name"]], facts)
    for kind, key in _LISTS.items():
        if labels[key] is not None:
            optional = labels.get("optional", {}).get(key, [])
            for outcome in _paired(kind, labels[key], facts):
                if outcome.label or not any(_matches(kind, value, outcome.fact) for value in optional):
                    yield outcome
    for prefix, (key, _) in _ENTRIES.items():
        yield from _entries(prefix, labels[key], facts)


def _entries(prefix: str, labelled: Sequence[Json], facts: Iterable[Json]) -> Iterator[Outcome]:
    """Entries are paired by how many fields they share, and a field is right only within its pair."""
    found = defaultdict(list)
    for fact in facts:
        if fact["kind"].startswith(f"{prefix}."):
            found[fact["entry"]].append(fact)

    def fields(entry: Json, own: Sequence[Json]) -> list[Outcome]:
        names = _ENTRIES[prefix][1]
        return [outcome for name in names for outcome in _paired(f"{prefix}.{name}", [entry.get(name)], own)]

    left = dict(enumerate(labelled))
    compared = {(number, key): fields(left[number], found[key]) for number, key in product(left, found)}
    shared = {pair: sum(outcome.is_right for outcome in compared[pair]) for pair in compared}
    for number, key in sorted(compared, key=lambda pair: -shared[pair]):
        if shared[number, key] and number in left and key in found:
            del found[key]
            if not left.pop(number).get("optional"):
                yield from compared[number, key]
    for entry in left.values():
        yield from [] if entry.get("optional") else fields(entry, [])
    for own in found.values():
        yield from fields({}, own)


def _paired(kind: str, labels: Sequence[str | list[str] | None], facts: Iterable[Json]) -> Iterator[Outcome]:
    """A value that is stated twice counts once, and as verified if either is."""
    left: dict[str, Json] = {}
    for fact in (fact for fact in facts if fact["kind"] == kind):
        if (value := _plain(kind, fact["value"])) not in left or fact["state"] == "verified":
            left[value] = fact
    for label in filter(None, labels):
        best = label if isinstance(label, str) else label[0]
        matching = [value for value in left if _matches(kind, label, left[value])]
        chosen = min(matching, key=lambda value: value != _plain(kind, best), default=None)
        yield Outcome(kind, best, None if chosen is None else left.pop(chosen))
    yield from (Outcome(kind, None, fact) for fact in left.values())


def _matches(kind: str, label: str | list[str], fact: Json | None) -> bool:
    if isinstance(label, list):
        return any(_matches(kind, one, fact) for one in label)
    value = _plain(kind, fact["value"] if fact else "")
    if label.startswith("sha256:"):
        return label == f"sha256:{hashlib.sha256(value.encode()).hexdigest()}"
    if kind in ("email", "phone") or kind.endswith((".start", ".end")):
        return value == _plain(kind, label)
    return SequenceMatcher(None, value, _plain(kind, label), autojunk=False).ratio() >= _ALIKE


def _plain(kind: str, value: str) -> str:
    value = unicodedata.normalize("NFKC", value).casefold().strip()
    if kind == "phone":
        return "".join(c for c in value if c.isdigit())[-7:]
    if kind == "email" or kind.endswith((".start", ".end")):
        return value
    return "".join(c for c in value if c.isalnum() or (kind == "skill" and c in "+#"))
