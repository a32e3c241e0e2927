"""How far two sets of facts about one resume differ. Offsets play no part, since an edit shifts them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from extraction.claims import Kind, Reading
from extraction.facts import Fact, State
from extraction.values import comparable, value_of


@dataclass(frozen=True, slots=True)
class Statement:
    """The content of a fact or a claim, without its position in the text."""

    kind: Kind
    entry: str | None  # means something only within its set
    value: str  # in its comparable form
    flagged: bool = False


class Change(NamedTuple):
    changed: int
    of: int

    @property
    def share(self) -> float:
        return self.changed / self.of if self.of else 0.0


Statements = tuple[Statement, ...]
_Fields = dict[tuple[Kind, str], tuple[str, bool]]


def claimed(reading: Reading) -> Statements:
    """A run's claims unchecked, as a tool with no cross-check would show them."""
    return tuple(
        Statement(
            claim.kind, claim.entry, comparable(claim.kind, value_of(claim.kind, claim.quote) or claim.quote)
        )
        for claim in reading.claims
    )


def shown(facts: Iterable[Fact]) -> Statements:
    return tuple(
        Statement(fact.kind, fact.entry, comparable(fact.kind, fact.value), fact.state is State.UNSTABLE)
        for fact in facts
    )


def change(before: Sequence[Statement], after: Sequence[Statement]) -> Change:
    """Counts each fact that came, went, took another value, or gained or lost its flag."""
    old, new = _by_entry(before), _by_entry(after)
    pairs = [(old.pop(None, {}), new.pop(None, {}))]
    for one, other in sorted(product(old, new), key=lambda keys: -_alike(old[keys[0]], new[keys[1]])):
        if one in old and other in new and _alike(old[one], new[other]):
            pairs.append((old.pop(one), new.pop(other)))
    pairs += [(fields, {}) for fields in (*old.values(), *new.values())]
    same = [first.get(key) == second.get(key) for first, second in pairs for key in first | second]
    return Change(same.count(False), len(same))


def _by_entry(statements: Sequence[Statement]) -> dict[str | None, _Fields]:
    entries: dict[str | None, _Fields] = defaultdict(dict)
    for each in statements:
        # A field of an entry has one value, so a new value is one change. A list item is its value.
        key = each.kind, "" if each.kind.entry_type else each.value
        entries[each.entry][key] = each.value, each.flagged
    return entries


def _alike(one: _Fields, other: _Fields) -> int:
    return sum(one[key][0] == other[key][0] for key in one.keys() & other.keys())
