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

HEAD_LENGTH = 60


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
        self.lost: list[Decision] = []  # those that are about nothing in this extraction
        self._keys: set[str] = set()
        for fact in checked.facts:
            self._add(fact)

    def apply(self, decision: Decision) -> None:
        kind = Kind(decision.kind)
        target, result = self._find(decision.target), self._find(decision.result)
        if result:
            self._confirm(decision, kind, target, result)
        elif decision.result is None and target and (doubted := self._doubted(decision, kind, target)):
            doubted.decision, doubted.reported = decision, decision.action == Decision.Action.REPORT
            if not doubted.reported:
                doubted.state = Fact.State.REJECTED
        else:
            self.lost.append(decision)

    def _doubted(self, decision: Decision, kind: Kind, target: Span) -> Standing | None:
        """The fact that a report or a rejection is about, though a newer reader may have cut it otherwise."""
        candidates = self._candidates(kind, self._entry_of(decision, kind, target, target))
        if same := [each for each in candidates if each.evidence.span == target]:
            return max(same, key=lambda each: each.key == decision.key)
        near = [each for each in candidates if each.evidence.span.overlaps(target)]
        if len(near) != 1 or near[0].state == Fact.State.CONFIRMED:
            return None  # "Python, Java" may have been rejected for being two skills
        # A wider quote may be just what the rejected one lacked. A report only asks for a look.
        is_narrower = target.covers(near[0].evidence.span)
        return near[0] if is_narrower or decision.action == Decision.Action.REPORT else None

    def _confirm(self, decision: Decision, kind: Kind, target: Span | None, result: Span) -> None:
        entry = self._entry_of(decision, kind, target, result)
        if entry is None and kind.entry_type:
            entry = f"{kind.entry_type}-{sum(each.type == kind.entry_type for each in self.entries) + 1}"
            self.entries.append(Entry(entry, kind.entry_type, self._find(decision.entry) or result))

        candidates = self._candidates(kind, entry)
        matches = [each for each in candidates if each.evidence.span in (target, result)]
        matches.sort(key=lambda each: (each.evidence.span != target, each.key != decision.key))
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

    def _entry_of(self, decision: Decision, kind: Kind, target: Span | None, quoted: Span) -> str | None:
        """The job or degree that was decided on. Entries nest, so lying around the anchor is not enough."""
        if not (kind.entry_type or kind == Kind.SKILL_MENTION):
            return None
        place = self._find(decision.entry) or (kind.entry_type and target) or quoted
        holders = {
            each.evidence.entry
            for each in self.standing
            if kind.entry_type and (each.evidence.kind, each.evidence.span) == (kind, target)
        }

        def likeness(entry: Entry) -> tuple[int, ...]:
            return (
                entry.span.start == place.start,
                entry.key in holders,
                head_of(entry) == place,
                f"{kind}:{entry.key}" == decision.key and entry.span.start == place.start,
                _shared_length(entry.span, place),
                -abs(entry.span.start - place.start),
            )

        typed = [entry for entry in self.entries if kind.entry_type in (None, entry.type)]
        around = [entry for entry in typed if entry.span.overlaps(place)]
        around = around or [entry for entry in typed if entry.key in holders]
        return max(around, key=likeness).key if around else None

    def _find(self, anchor: Any) -> Span | None:
        return from_json(Anchor, anchor).find(self.document.text) if anchor else None


def head_of(entry: Entry) -> Span:
    """The text by which a decision remembers its job or degree."""
    return Span(entry.span.start, min(entry.span.end, entry.span.start + HEAD_LENGTH))


def _same_field(fact: facts.Fact, span: Span) -> bool:
    if fact.kind.entry_type or fact.kind == Kind.NAME:
        return True
    return fact.span.overlaps(span) or any(other.span.overlaps(span) for other in fact.alternatives)


def _shared_length(one: Span, other: Span) -> int:
    return min(one.end, other.end) - max(one.start, other.start)
