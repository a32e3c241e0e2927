"""From all the evidence about a document to its facts and entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extraction.agreement.contests import Contest, find_contests, find_erratic_runs
from extraction.agreement.entries import MatchedEntry, match_entries
from extraction.agreement.panel import Panel
from extraction.agreement.second_opinion import confirmations, with_doubts
from extraction.agreement.states import settle
from extraction.claims import Entry, Kind, Reader
from extraction.document import Document, Span
from extraction.facts import CrossCheck, Discard
from extraction.grounding.evidence import Evidence
from extraction.span_index import SpanIndex

_UNSUPPORTED = "No other reader found this, and this one was too unsure, too erratic or alone among its runs."
_RULED_OUT = "Only the rules found this, and the trained reader is nearly sure that it is no such fact."


def tally(
    document: Document, panel: Panel, evidence: Sequence[Evidence], discards: Sequence[Discard]
) -> CrossCheck:
    evidence = with_doubts(evidence, panel.readings)
    matched, fields = match_entries(document, panel.readings, [e for e in evidence if e.kind.entry_type])
    keys = {(item.reading, item.claim.entry): item.entry for item in fields}
    evidence = [*evidence, *confirmations(evidence, panel.readings, keys)]
    mentions = [item for item in evidence if item.kind is Kind.SKILL_MENTION]
    stated = fields + [e for e in evidence if not e.kind.entry_type and e.kind is not Kind.SKILL_MENTION]

    contests = find_contests(stated, panel)
    if erratic := find_erratic_runs(contests, discards, panel):
        panel = replace(panel, erratic=erratic)
        contests = find_contests(stated, panel)
    in_use = {contest.support[0].entry for contest in contests if _is_shown(contest, panel)}
    entries = _lay_out({index: entry for index, entry in enumerate(matched) if index in in_use})
    places = SpanIndex((entry.span, index) for index, entry in entries.items())
    placed = [replace(item, entry=_entry_at(item.span, places, entries, matched)) for item in mentions]
    contests += find_contests(placed, panel)

    facts, dropped = [], list(discards)
    for contest in contests:
        index = contest.support[0].entry
        if _is_shown(contest, panel):
            entry = None if index is None else entries[index]
            asked = panel.about(entry.span if entry and contest.support[0].kind.entry_type else None)
            facts.append(settle(document, contest, asked, entry.key if entry else None))
        else:
            for item in contest.support + contest.rivals:
                is_noise = item.ruled_out and item.reader is Reader.RULES
                reason = ("ruled-out", _RULED_OUT) if is_noise else ("unsupported", _UNSUPPORTED)
                dropped.append(Discard(item.reading, item.claim, *reason))
    facts.sort(key=lambda fact: (fact.span, fact.kind, fact.entry or ""))
    return CrossCheck(tuple(facts), tuple(entries.values()), tuple(dict.fromkeys(dropped)))


def _is_shown(contest: Contest, panel: Panel) -> bool:
    # Runs that each give another value for a field agree at least that the field is there.
    same_kind = [item for item in contest.rivals if item.kind is contest.support[0].kind]
    local = [item for item in contest.rivals if item.reader is not Reader.MODEL]
    return panel.is_worth_showing(contest.support + same_kind + local)


def _lay_out(matched: dict[int, MatchedEntry]) -> dict[int, Entry]:
    """Number the entries in reading order."""
    numbers: Counter[str] = Counter()
    entries = {}
    for index, entry in sorted(matched.items(), key=lambda pair: pair[1].span):
        span = entry.span
        if entry.readers == {Reader.MODEL} and entry.dated:
            # The other readers ran this entry into the one before, so the text after its fields is its own.
            hosts = (other.span.end for other in matched.values() if other.span.covers(span))
            span = Span(span.start, max(hosts))
        numbers[entry.type] += 1
        entries[index] = Entry(f"{entry.type}-{numbers[entry.type]}", entry.type, span, entry.shared)
    return entries


def _entry_at(
    span: Span, places: SpanIndex[int], entries: dict[int, Entry], matched: Sequence[MatchedEntry]
) -> int | None:
    """The innermost entry around a span, passing over any that one reader alone saw and that has no date."""
    around = [index for index in places.overlapping(span) if entries[index].span.covers(span)]
    return max(around, key=lambda i: (matched[i].is_solid, entries[i].span.start), default=None)
