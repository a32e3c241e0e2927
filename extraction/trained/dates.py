"""The network says which dates belong to entries. Where a date begins and ends follows from the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from extraction.claims import Kind
from extraction.dates import date_value, find_periods
from extraction.document import Document, Span
from extraction.trained.spans import Candidate

_CONTEXT = 40  # characters around a date that its range may take up


def whole_dates(document: Document, found: Iterable[Candidate]) -> Iterator[Candidate]:
    """One candidate for each date, with the chances of all the ways to cut it."""
    same = defaultdict(list)
    for candidate in found:
        whole = _whole(document, candidate)
        same[whole.quote].append(whole)
    for ways in same.values():
        best = max(ways)
        total = sum(way.likelihood for way in ways if way.span.end == best.span.end)
        yield best._replace(likelihood=round(min(total, 1.0), 3))


def _whole(document: Document, found: Candidate) -> Candidate:
    origin = max(found.span.start - _CONTEXT, 0)
    own = Span(found.span.start - origin, found.span.end - origin)
    for period in find_periods(document.text[origin : found.span.end + _CONTEXT]):
        # The last comes first, since the quote for the start of "Jun – Aug 2019" is the whole range.
        for date, kind in ((period.last, Kind.JOB_END), (period.first, Kind.JOB_START)):
            if date and date.span.overlaps(own):
                alone = not (period.last or period.open_ended or period.is_end)
                kind = found.kind if alone else Kind.JOB_END if period.is_end else kind
                quote = Span(origin + date.span.start, origin + date.span.end)
                # A form that has the year and the month in cells of their own says more than the year.
                if alone and len(date_value(document.quote(found.span)) or "") > len(date.value):
                    quote = found.span
                return found._replace(kind=kind, quote=quote, alone=alone)
    return found
