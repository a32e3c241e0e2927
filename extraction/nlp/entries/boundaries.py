"""Where one job or degree ends and the next begins.

Every way of cutting a section gets a count: the parts of an entry that its pieces have, less those
that they have twice, and the signs of a new entry at each cut. The highest count wins.
"""

from itertools import takewhile
from statistics import median

from extraction.document import Span
from extraction.nlp.entries.clues import Clue
from extraction.nlp.entries.rows import EntryRow
from extraction.nlp.resume import Resume

_HEAD_ROWS = 5
_MOST_HEAD_LIKE = 30  # rows in one entry that are not plainly description
_MOST_DATED = 4  # rows in one entry


def head_of(rows: list[EntryRow]) -> list[EntryRow]:
    """The rows above the description, and any below that label themselves: "Position: Porter"."""
    top = list(takewhile(lambda row: row.is_head or row.is_labelled, rows[:_HEAD_ROWS]))
    later = [row for row in rows[len(top) :] if row.is_labelled]
    if not later and any(row.fields for row in top) and not any(row.has_role for row in top):
        # A few words on the employer's trade may stand between its name and the title.
        below = takewhile(lambda row: not row.periods, rows[len(top) : len(top) + _HEAD_ROWS])
        later = [row for row in below if row.has_role and row.cells[0].look.bold][:1]
    return top + later


def _dates(row: EntryRow) -> tuple[str, ...]:
    return tuple(date.value for period in row.periods for date in (period.first, period.last) if date)


def _completeness(rows: list[EntryRow], *, studies: bool) -> int:
    """An entry has one role, one organisation and one period, above its description."""
    head = head_of(rows)
    dated = [row for row in rows if row.periods]
    roles, orgs = sum(row.has_role for row in head), sum(row.has_org for row in head)
    fields = sum(len(row.fields) for row in head)
    # A table under a job may give the job's period again.
    ranges = len({_dates(row) if roles < 2 and not studies else row for row in dated if row.has_range})
    has = (
        roles,
        orgs,
        roles or orgs,
        fields > 1 and any(phrase.role < Clue.CERTAIN for row in head for phrase in row.fields),
        dated,
        dated and dated[0] in head,
        dated and dated[0] in head and (ranges or studies),
    )
    twice = (max(roles - 1, 0) + max(orgs - 1, 0)) * (4 if studies else 1)
    further_dates = 6 * max(ranges - 1, 0) + 2 * max(
        sum(not row.has_range for row in dated) - (not ranges), 0
    )
    # A name that trails after the description more likely heads the next entry.
    trails = bool(rows[-1].fields) and rows[-1] not in head and not rows[-1].periods
    return sum(map(bool, has)) - twice - further_dates - trails - (4 if fields else 9)


def _sort_of(row: EntryRow) -> tuple[bool, ...]:
    return bool(row.periods), bool(row.fields), row.has_role


def _signs(resume: Resume, rows: list[EntryRow]) -> dict[int, int]:
    """For each row that could open an entry: the signs that it does, less the signs that it does not."""
    first = rows[0]
    looks = [resume.look(Span(row.cells[0].span.start, row.cells[0].span.start + 1)) for row in rows]
    gaps = [row.cells[0].line.gap for row in rows]
    usual = min(median(gaps[1:] or [0]), min(gaps[1:3], default=0) + 2)
    spread = max(gaps[1:], default=0) - usual
    rows_to_date = next((n for n, row in enumerate(rows) if row.periods), len(rows))
    signs = {0: 0}
    for n, row in enumerate(rows):
        if not n or not row.is_head:
            continue
        line = row.cells[0].line
        gaps_tell = spread >= 2 and line.page == rows[n - 1].cells[0].line.page
        spaced = line.gap >= usual + min(spread, 8) / 2
        signs_for = (
            gaps_tell and spaced,
            not rows[n - 1].is_head,
            looks[n] == looks[0] != looks[n - 1],
            _sort_of(row) == _sort_of(first),
            any(later.periods for later in rows[n + rows_to_date : n + rows_to_date + 1]),
        )
        signs_against = (
            gaps_tell and not spaced,
            looks[n] != looks[0],
            bool(row.periods) != bool(first.periods),
            line.indent > first.cells[0].line.indent + 6 and not row.periods,
        )
        signs[n] = sum(signs_for) - sum(signs_against) - 1
    return signs


def split_entries(resume: Resume, rows: list[EntryRow], *, studies: bool) -> list[list[EntryRow]]:
    rows = rows[next((n for n, row in enumerate(rows) if row.is_head), len(rows)) :]
    if not rows:
        return []
    signs = _signs(resume, rows)
    starts = list(signs)
    # For each place where a piece may end: the best count so far, and where that last piece starts.
    best = {0: (0, 0)}
    for count, end in enumerate([*starts[1:], len(rows)], 1):
        ways, dated = [], 0
        for start in reversed(starts[max(count - _MOST_HEAD_LIKE, 0) : count]):
            dated += bool(rows[start].periods)
            if dated > _MOST_DATED:
                break
            ways.append(
                (best[start][0] + signs[start] + _completeness(rows[start:end], studies=studies), start)
            )
        best[end] = max(ways, key=lambda way: (way[0], -way[1]))
    pieces, end = [], len(rows)
    while end:
        start = best[end][1]
        pieces.append(rows[start:end])
        end = start
    return pieces[::-1]
