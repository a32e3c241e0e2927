"""Jobs and studies on one time axis. A duration is only as exact as its dates were written."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import ceil

from django.template.defaultfilters import pluralize

from recruiter.display.sheet import Sheet, Shown, ShownEntry
from recruiter.models import Fact

MOST_TICKS = 6


@dataclass(frozen=True)
class Period:
    """Months since the year 0, half-open. A bare year stands for its middle, and is not `exact`."""

    start: int
    end: int
    exact: bool


@dataclass(frozen=True)
class Bar:
    entry: ShownEntry
    source: Shown  # the fact that choosing the bar opens
    duration: str  # or why there is none
    unstable: bool
    x: float | None = None  # hundredths of the axis; None when it cannot be drawn
    width: float = 0  # none for a single date


@dataclass(frozen=True)
class Lane:
    family: str
    heading: str
    bars: list[Bar]
    total: str
    caveats: list[str]


@dataclass(frozen=True)
class Timeline:
    lanes: list[Lane]
    ticks: list[tuple[int, float]]  # years, each with its place on the axis
    received: date


@dataclass(frozen=True)
class _Axis:
    first_year: int
    years: int

    def place(self, month: float) -> float:
        return round((month / 12 - self.first_year) / self.years * 100, 2)

    def ticks(self) -> list[tuple[int, float]]:
        years = range(self.first_year, self.first_year + self.years, ceil(self.years / MOST_TICKS))
        return [(year, self.place(year * 12)) for year in years]


def timeline(sheet: Sheet, received: date) -> Timeline | None:
    """Lays out the jobs and degrees on a time axis. Returns None when none has a date."""
    families = [("job", "Jobs", sheet.jobs), ("education", "Education", sheet.education)]
    months = [_month(each, received)[0] for entry in sheet.jobs + sheet.education for each in _dates(entry)]
    if not months:
        return None
    axis = _Axis(min(months) // 12, max(months) // 12 - min(months) // 12 + 1)
    lanes = [
        _lane(family, heading, entries, axis, received) for family, heading, entries in families if entries
    ]
    return Timeline(lanes, axis.ticks(), received)


def period(start: str, end: str, received: date) -> Period | None:
    """Both months count: June to August is three. None when it would end before it starts."""
    (first, first_exact), (last, last_exact) = _position(start, received), _position(end, received)
    exact = first_exact and last_exact
    backwards = last < first if exact else last // 12 < first // 12
    return None if backwards else Period(first, max(last + last_exact, first), exact)


def duration(periods: Sequence[Period]) -> str:
    """The time that at least one of the periods covers, so that overlaps count once."""
    months = covered_until = 0
    for each in sorted(periods, key=lambda each: each.start):
        months += max(each.end - max(each.start, covered_until), 0)
        covered_until = max(covered_until, each.end)
    if all(each.exact for each in periods):
        counts = zip(divmod(months, 12), ("year", "month"), strict=True)
        return " ".join(f"{count} {unit}{pluralize(count)}" for count, unit in counts if count)
    years = (months + 6) // 12
    return f"about {years} year{pluralize(years)}" if years else "a year at most"


def _lane(family: str, heading: str, entries: list[ShownEntry], axis: _Axis, received: date) -> Lane:
    bars = [_bar(entry, axis, received) for entry in entries if entry.what or entry.where or _dates(entry)]
    timed = [(bar, found) for bar in bars if (found := _period_of(bar.entry, received))]
    # An expected end, such as a graduation, is drawn, but is not time that has been spent.
    now = _position("present", received)[0] + 1
    spent = [Period(each.start, min(each.end, now), each.exact) for _, each in timed if each.start < now]
    spent.sort(key=lambda each: each.start)
    caveats = {
        "overlaps counted once": any(one.end > other.start for one, other in pairwise(spent)),
        "up to the day received": any(each.end > now and each.exact for _, each in timed)
        or any(each.end // 12 > received.year for _, each in timed if not each.exact),
        f"{len(bars) - len(timed)} with no duration left out": len(timed) < len(bars),
        "includes unstable dates": any(bar.unstable for bar, _ in timed),
    }
    total = duration(spent) if spent else ""
    return Lane(family, heading, bars, total, [words for words, holds in caveats.items() if holds and total])


def _bar(entry: ShownEntry, axis: _Axis, received: date) -> Bar:
    dates = _dates(entry)
    doubtful = [each for each in dates if each.fact.state == Fact.State.UNSTABLE or each.fact.reported]
    source = next(each for each in (*doubtful, *dates, entry.what, entry.where) if each)
    if not dates:
        return Bar(entry, source, "dates not found", unstable=False)
    if len(dates) == 1:
        return Bar(entry, source, "one date found", bool(doubtful), axis.place(_month(dates[0], received)[0]))
    found = _period_of(entry, received)
    if found is None:
        return Bar(entry, source, "ends before it starts", bool(doubtful))
    x = axis.place(found.start)
    return Bar(entry, source, duration([found]), bool(doubtful), x, round(axis.place(found.end) - x, 2))


def _dates(entry: ShownEntry) -> list[Shown]:
    return [each for each in (entry.start, entry.end) if each]


def _period_of(entry: ShownEntry, received: date) -> Period | None:
    return (
        period(entry.start.fact.value, entry.end.fact.value, received) if entry.start and entry.end else None
    )


def _month(shown: Shown, received: date) -> tuple[int, bool]:
    return _position(shown.fact.value, received)


def _position(value: str, received: date) -> tuple[int, bool]:
    """The date as a count of months, and whether the resume gave a month."""
    year, _, month = (f"{received:%Y-%m}" if value == "present" else value).partition("-")
    return int(year) * 12 + (int(month) - 1 if month else 6), bool(month)
