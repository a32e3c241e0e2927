"""Parses a model's reply into claims. It is validated whatever the server promised, and never repaired."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from extraction.claims import Claim, Kind
from extraction.llm import failures
from extraction.llm.failures import RunFailed

ENTRIES = {
    "jobs": {
        "employer": Kind.JOB_EMPLOYER,
        "title": Kind.JOB_TITLE,
        "start": Kind.JOB_START,
        "end": Kind.JOB_END,
    },
    "education": {
        "institution": Kind.EDUCATION_INSTITUTION,
        "degree": Kind.EDUCATION_DEGREE,
        "start": Kind.EDUCATION_START,
        "end": Kind.EDUCATION_END,
    },
}
LISTS = {
    "skills": Kind.SKILL,
    "languages": Kind.LANGUAGE,
    "certifications": Kind.CERTIFICATION,
    "awards": Kind.AWARD,
    "projects": Kind.PROJECT,
}
_VALUES: TypeAdapter[list[str | int | None]] = TypeAdapter(list[str | int | None])
_OBJECTS: TypeAdapter[list[dict[str, Any]]] = TypeAdapter(list[dict[str, Any]])
_ABSENT = {"", "null", "none", "n/a", "unknown"}
_MOST_ITEMS = 300  # in one list; more is a model in a loop
_LONGEST_QUOTE = 1000


def claims_in(reply: str, *, part: int = 0, line: int | None = None) -> list[Claim]:
    """`part` keeps the entries of a split resume apart, and `line` says roughly where that part is."""
    answer = _json_object(reply)
    if answer.keys().isdisjoint([*ENTRIES, *LISTS]):
        raise RunFailed(failures.WRONG_SHAPE)
    try:
        return [
            Claim(kind, quote, entry and f"{part}-{entry}", line=line)
            for kind, quote, entry in _items(answer)
        ]
    except ValidationError:
        raise RunFailed(failures.WRONG_SHAPE) from None


def join_parts(earlier: list[Claim], later: list[Claim]) -> list[Claim]:
    """Parts overlap, so an entry at the seam comes twice, perhaps once in half. The fuller one is kept."""
    before, after = _fields_by_entry(earlier), _fields_by_entry(later)
    repeated = {key for key, fields in after.items() if any(fields <= other for other in before.values())}
    halves = {key for key, fields in before.items() if any(fields < other for other in after.values())}
    return [
        claim for claim in (*earlier, *later) if claim.entry not in repeated and claim.entry not in halves
    ]


def storable(text: str) -> str:
    """JSON can carry NUL and lone surrogates, which Postgres refuses."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def _fields_by_entry(claims: list[Claim]) -> dict[str, set[tuple[Kind, str]]]:
    entries = defaultdict(set)
    for claim in claims:
        if claim.entry:
            entries[claim.entry].add((claim.kind, claim.quote))
    return entries


def _json_object(reply: str) -> dict[str, Any]:
    """Without a schema, models think aloud first and put the object in a code fence."""
    _, brace, rest = reply.rpartition("</think>")[2].partition("{")
    if not brace:
        raise RunFailed(failures.NOT_JSON)
    try:
        answer: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(brace + rest)[0]
    except (ValueError, RecursionError):
        unclosed = rest.count("{") >= rest.count("}")
        raise RunFailed(failures.CUT_OFF if unclosed else failures.NOT_JSON) from None
    return answer


def _items(answer: dict[str, Any]) -> Iterator[tuple[Kind, str, str | None]]:
    for key, fields in ENTRIES.items():
        entries = _OBJECTS.validate_python(answer.get(key) or [])[:_MOST_ITEMS]
        rows = (tuple(_quotes([entry.get(name) for name in fields])) for entry in entries)
        for number, row in enumerate(dict.fromkeys(rows)):
            for kind, quote in zip(fields.values(), row, strict=True):
                if quote:
                    yield kind, quote, f"{key}-{number}"
    for key, kind in LISTS.items():
        for quote in dict.fromkeys(_quotes(answer.get(key) or [])[:_MOST_ITEMS]):
            if quote:
                yield kind, quote, None


def _quotes(values: object) -> list[str | None]:
    quotes = (storable(str(value)).strip()[:_LONGEST_QUOTE] for value in _VALUES.validate_python(values))
    return [None if quote.lower() in _ABSENT else quote for quote in quotes]
