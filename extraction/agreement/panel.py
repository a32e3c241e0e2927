"""What each reading's word is worth.

Readings that share code or weights share their mistakes, so each family is one voice: the rules, the
trained reader, and the model's runs together. The model has none when it often erred on this very resume.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extraction.agreement.thresholds import SHOWN, sure_from
from extraction.claims import Entry, Kind, Reader, Reading
from extraction.document import Span
from extraction.grounding.evidence import Evidence

QUORUM = 2  # families that verify a fact
CLEAR_MAJORITY = 3  # times the weight of its opponents that a value needs to outvote them
# Weights in a dispute. The trained reader's is its own likelihood, up to `_FULL`. The rules have half of
# that, since they are the ones that are wrong in most disputes with it. A run's weight is fixed rather than
# a share of the runs made, so that a failed run changes no other's.
_FULL, _RULES, _RUN, _ERRATIC_RUN = 54, 27, 18, 2
_RUNS_THAT_COUNT = 3
# The trained reader takes an address as one word, so it cannot tell that one goes on in the next line.
_ADDRESSES, _LONE_ADDRESS = (Kind.EMAIL, Kind.LINK), 0.25


def could_outvote(
    readers_for: Collection[Reader], readers_against: Collection[Reader], runs_against: int
) -> bool:
    """Whether a value could clearly outvote its rivals if every further run agreed with it."""

    def weight(readers: Collection[Reader]) -> int:
        return _RULES * (Reader.RULES in readers) + _FULL * (Reader.TRAINED in readers)

    against = weight(readers_against) + _RUN * min(runs_against, _RUNS_THAT_COUNT)
    return weight(readers_for) + _FULL >= CLEAR_MAJORITY * against


@dataclass(frozen=True, slots=True)
class Panel:
    readings: Sequence[Reading]
    planned_runs: int
    scopes: Mapping[str, Sequence[Entry]] = field(default_factory=dict)  # what each further run was shown
    erratic: frozenset[str] = frozenset()  # runs with many mistakes that code could prove

    def about(self, entry: Span | None) -> "Panel":
        """Without the further runs that were not shown this entry."""
        shown = {
            name: scope
            for name, scope in self.scopes.items()
            if entry and any(entry.overlaps(other.span) for other in scope)
        }
        readings = [r for r in self.readings if r.name in shown or r.name not in self.scopes]
        return replace(self, readings=readings, scopes=shown)

    def weight(self, same: Collection[Evidence]) -> float:
        rules = any(item.reader is Reader.RULES for item in same)
        steady = min(len(self._steady_runs(same)), _RUNS_THAT_COUNT)
        erratic = min(len(self.erratic.intersection(item.reading for item in same)), _RUNS_THAT_COUNT)
        # A value of the rules that the trained reader also thought possible beats that reader's own choice.
        trained = max([likelihood(same), *(max(item.guessed, 0.5) for item in same if item.guessed)])
        if not (rules or steady) and any(item.kind in _ADDRESSES for item in same):
            trained = min(trained, _LONE_ADDRESS)
        return _RULES * rules + _FULL * trained + _RUN * steady + _ERRATIC_RUN * erratic

    def voices(self, same: Collection[Evidence]) -> set[Reader]:
        """The families that stand behind a value."""
        agreeing = self._steady_runs(same)
        planned = agreeing.difference(self.scopes)
        # Further runs can make a majority, but their silence cannot undo one.
        majority = 2 * len(planned) > self.planned_runs or 2 * len(agreeing) > self.planned_runs + len(
            self.scopes
        )
        speaks = {
            Reader.RULES: any(item.reader is Reader.RULES for item in same),
            Reader.TRAINED: any(likelihood([item]) >= sure_from(item.kind, item.value) for item in same),
            Reader.MODEL: majority,
        }
        return {reader for reader in speaks if speaks[reader]}

    def is_worth_showing(self, evidence: Collection[Evidence]) -> bool:
        """False for what only erratic runs say, or one run of several, and for nearly sure noise."""
        by_rules = any(item.reader is Reader.RULES for item in evidence)
        runs = len(self._steady_runs(evidence))
        if by_rules and (runs or likelihood(evidence) or not all(item.ruled_out for item in evidence)):
            return True
        return likelihood(evidence) >= SHOWN or runs >= min(max(self.planned_runs, 1), 2)

    def _steady_runs(self, evidence: Iterable[Evidence]) -> set[str]:
        asked = {reading.name for reading in self.readings} - self.erratic
        return {item.reading for item in evidence if item.reader is Reader.MODEL and item.reading in asked}


def likelihood(same: Iterable[Evidence]) -> float:
    """What the trained reader gives a value: nothing where it made no such claim."""
    own = (item.claim.likelihood for item in same if item.reader is Reader.TRAINED)
    return max((1.0 if given is None else given for given in own), default=0.0)
