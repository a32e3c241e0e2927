"""What each reading's word is worth.

spaCy readings use different cues, so each is a voice. Runs of one model share their mistakes, so
together they are one voice, and none when they often erred on this very resume. In a dispute a
steady model weighs a little more than a spaCy reading, since all of those share a vocabulary.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from extraction.claims import Entry, Reader, Reading
from extraction.document import Span

QUORUM = 2  # voices that verify a fact
CLEAR_MAJORITY = 3  # times the weight of its opponents that a value needs to outvote them
# Fixed rather than a share of the runs made, so that a failed run changes no other run's weight.
_RUN, _MODEL = Fraction(1, 2), Fraction(3, 2)
_ERRATIC_RUN, _ALL_ERRATIC_RUNS = Fraction(1, 9), Fraction(1, 3)


def could_outvote(spacy_for: int, spacy_against: int, runs_against: int) -> bool:
    """Whether a value would clearly outvote its rivals if every further run agreed with it."""
    return spacy_for + _MODEL >= CLEAR_MAJORITY * (spacy_against + min(runs_against * _RUN, _MODEL))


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

    def weight(self, names: Collection[str]) -> Fraction:
        runs = Counter(run.model for run in self._steady_runs(names))
        steady = sum((min(count * _RUN, _MODEL) for count in runs.values()), Fraction(0))
        erratic = min(len(self.erratic.intersection(names)) * _ERRATIC_RUN, _ALL_ERRATIC_RUNS)
        return self.spacy_readings(names) + steady + erratic

    def has_quorum(self, names: Collection[str]) -> bool:
        agreeing = self._steady_runs(names)
        planned = [run for run in agreeing if run.name not in self.scopes]
        # Further runs can make a majority, but their silence cannot undo one.
        model_agrees = 2 * len(planned) > self.planned_runs or (
            2 * len(agreeing) > self.planned_runs + len(self.scopes)
        )
        return self.spacy_readings(names) + model_agrees >= QUORUM

    def model_insists(self, names: Collection[str]) -> bool:
        """Whether steady runs give a value with all the weight that a model can have."""
        return len(self._steady_runs(names)) * _RUN >= _MODEL

    def is_worth_showing(self, names: Collection[str]) -> bool:
        """False for what only erratic runs say, or one run of several, even if the others failed."""
        needed = 2 if self.planned_runs > 1 else 1
        return self.spacy_readings(names) > 0 or len(self._steady_runs(names)) >= needed

    def spacy_readings(self, names: Collection[str]) -> int:
        return sum(r.reader is Reader.SPACY and r.name in names for r in self.readings)

    def _steady_runs(self, names: Collection[str]) -> list[Reading]:
        runs = (r for r in self.readings if r.reader is Reader.MODEL)
        return [run for run in runs if run.name in names and run.name not in self.erratic]
