"""People's decisions laid over the machine's facts, in the order they were made."""

from dataclasses import dataclass, replace
from typing import Any

from extraction import facts
from extraction.claims import Entry, Kind
from extraction.document import Document, Span
from extraction.serialise import from_json
from extraction.values import canonical_of
from recruiter.models import Decision, Fact
from recruiter.processing.anchors import Anchor


@dataclass
class Standing:
    """A fact with the state that it has after the decisions applied so far."""

    key: str
    evidence: facts.Fact
    state: str
    reported: bool = False
    decision: Decision | None = None


class Overlay:
    def __init__(self, document: Document, checked: facts.CrossCheck) -> None:
        self.document = document
        self.entries = list(checked.entries)
        self.standing: list[Standing] = []
        self.lost: list[Decision] = []  # confirmed text that this extraction doesn't have
        self._keys: set[str] = set()
        for fact in checked.facts:
            self._add(fact)

    def apply(self, decision: Decision) -> None:
        kind = Kind(decision.kind)
        target, result = self._find(decision.target), self._find(decision.result)
        if decision.result is None:
            self._doubt(decision, kind, target)
        elif result is None:
            self.lost.append(decision)
        else:
            self._confirm(decision, kind, target, result)

    def _doubt(self, decision: Decision, kind: Kind, target: Span | None) -> None:
        """A report or a rejection is about one quote. It says nothing about a better one found later."""
        entry = self._entry_at(kind, self._find(decision.entry)) if kind.entry_type else None
        for each in self._candidates(kind, entry):
            if each.evidence.span == target:
                each.decision = decision
                each.reported = decision.action == Decision.Action.REPORT
                if not each.reported:
                    each.state = Fact.State.REJECTED

    def _confirm(self, decision: Decision, kind: Kind, target: Span | None, result: Span) -> None:
        place = self._find(decision.entry) or result
        entry = self._entry_at(kind, place)
        if entry is None and kind.entry_type:
            entry = f"{kind.entry_type}-{sum(each.type == kind.entry_type for each in self.entries) + 1}"
            self.entries.append(Entry(entry, kind.entry_type, place))

        candidates = self._candidates(kind, entry)
        matches = [each for each in candidates if each.evidence.span in (target, result)]
        matches.sort(key=lambda each: each.evidence.span != target)
        matches = matches or [each for each in candidates if _same_field(each.evidence, target or result)][:1]
        evidence = next((each.evidence for each in matches if each.evidence.span == result), None)
        evidence = replace(
            evidence or self._quoted(kind, entry, result),
            flags=(),
            value=decision.value,
            canonical=canonical_of(kind, decision.value),
        )
        confirmed, *repeats = matches or [self._add(evidence)]
        confirmed.evidence, confirmed.state = evidence, Fact.State.CONFIRMED
        confirmed.reported, confirmed.decision = False, decision
        for repeat in repeats:
            self.standing.remove(repeat)

    def _quoted(self, kind: Kind, entry: str | None, span: Span) -> facts.Fact:
        """A fact that no reading gave, so it has no votes."""
        quote = self.document.quote(span)
        return facts.Fact(kind, entry, quote, quote, span, self.document.boxes(span), facts.State.VERIFIED)

    def _add(self, fact: facts.Fact) -> Standing:
        key = f"{fact.kind}:{fact.entry if fact.kind.entry_type else fact.span.start}"
        while key in self._keys:
            key += "+"
        self._keys.add(key)
        self.standing.append(Standing(key, fact, fact.state.value))
        return self.standing[-1]

    def _candidates(self, kind: Kind, entry: str | None) -> list[Standing]:
        # Several roles can share one printed employer, so a field is known by its entry as well.
        return [
            each
            for each in self.standing
            if each.evidence.kind == kind and (not kind.entry_type or each.evidence.entry == entry)
        ]

    def _entry_at(self, kind: Kind, place: Span | None) -> str | None:
        if place is None or not (kind.entry_type or kind == Kind.SKILL_MENTION):
            return None
        around = [
            entry
            for entry in self.entries
            if kind.entry_type in (None, entry.type) and entry.span.overlaps(place)
        ]
        return max(around, key=lambda entry: _shared_length(entry.span, place)).key if around else None

    def _find(self, anchor: Any) -> Span | None:
        return from_json(Anchor, anchor).find(self.document.text) if anchor else None


def _same_field(fact: facts.Fact, span: Span) -> bool:
    if fact.kind.entry_type or fact.kind == Kind.NAME:
        return True
    return fact.span.overlaps(span) or any(other.span.overlaps(span) for other in fact.alternatives)


def _shared_length(one: Span, other: Span) -> int:
    return min(one.end, other.end) - max(one.start, other.start)
