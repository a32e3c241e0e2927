"""Results as the JSON lines and the words that the commands, exports and pages share."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from extraction.claims import Reader
from extraction.document import Notice
from extraction.facts import Alternative, Fact, Vote
from extraction.refusal import Refusal

Json = dict[str, Any]

_READERS = {Reader.RULES: "the rules", Reader.TRAINED: "the trained reader"}


def result_json(file: str, text: str, notices: Iterable[Notice], facts: Iterable[Fact]) -> Json:
    return {
        "file": file,
        "status": "read",
        "reason": None,
        "text": text,
        "notices": [notice_json(notice) for notice in notices],
        "facts": [fact_json(fact) for fact in facts],
    }


def refusal_json(file: str, refusal: Refusal) -> Json:
    return result_json(file, "", (), ()) | {
        "status": "refused",
        "reason": refusal.reason,
        "code": refusal.code,
    }


def fact_json(fact: Fact) -> Json:
    return {
        "kind": fact.kind.value,
        "entry": fact.entry,
        **_quoted(fact),
        "state": fact.state.value,
        "readings": {"agree": sum(vote.agrees for vote in fact.votes), "of": len(fact.votes)},
        "read_by": who_read(fact.votes),
        "alternatives": [_quoted(other) | {"readings": list(other.readings)} for other in fact.alternatives],
        "canonical": fact.canonical,
    }


def notice_json(notice: Notice) -> Json:
    """Leaves out `detail`, so that hidden text never reaches a program that reads the results."""
    place = {"start": notice.span.start, "end": notice.span.end} if notice.span else {}
    return {"code": notice.code, "message": notice.message, **place}


def who_read(votes: Iterable[Vote]) -> str:
    """Who agrees with a fact: "the rules, the trained reader and 3 of 3 model runs"."""
    votes = list(votes)
    agreeing = {vote.reader for vote in votes if vote.agrees}
    parts = [words for reader, words in _READERS.items() if reader in agreeing]
    if runs := [vote.agrees for vote in votes if vote.reader is Reader.MODEL]:
        parts.append(f"{sum(runs)} of {len(runs)} model run{'s' * (len(runs) != 1)}")
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:]))) or "no reader"


def _quoted(item: Fact | Alternative) -> Json:
    return {
        "value": item.value,
        "quote": item.quote,
        "start": item.span.start,
        "end": item.span.end,
        "boxes": [asdict(box) for box in item.boxes],
        "flags": [asdict(flag) for flag in item.flags],
    }
