"""The links that filter and page the grid. Each is the current address with one thing changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict

from recruiter.answering.columns import query_of, warning_of
from recruiter.grid.filters import Filter, parameter
from recruiter.models import Column, Finding, Stage
from recruiter.processing import vocabulary

ROWS_A_PAGE = 50

_SHORT_LABELS = {Finding.ABSENT: "not found", Finding.UNREAD: "not read"}


@dataclass(frozen=True, slots=True)
class Choice:
    id: str
    label: str
    address: str
    chosen: bool
    count: int | None = None
    title: str = ""


@dataclass(frozen=True, slots=True)
class Heading:
    column: Column
    choices: list[Choice]
    warning: str
    aliases: list[tuple[str, tuple[str, ...]]]


@dataclass(frozen=True, slots=True)
class Window:
    """One page of rows."""

    ids: list[int]  # of applications
    first: int
    last: int
    previous: str
    next: str


class Controls:
    def __init__(self, chosen: Filter, parameters: QueryDict) -> None:
        self.filter, self.parameters = chosen, parameters

    def headings(self) -> list[Heading]:
        skills = vocabulary.current()
        return [
            Heading(
                column,
                self._findings(column),
                warning_of(column),
                [] if column.in_plain_words else query_of(column, skills).applied_aliases,
            )
            for column in self.filter.columns
        ]

    def stages(self) -> list[Choice]:
        counts, stages = self.filter.stage_counts(), self.filter.stages
        return [
            Choice("stage-all", "All", self._with("stage"), not stages, counts.total()),
            *(
                Choice(f"stage-{each}", each.label, self._with("stage", [each]), each in stages, counts[each])
                for each in Stage
                if counts[each] or each in stages
            ),
        ]

    def unseen(self) -> Choice:
        chosen = self.filter.seen is False
        return Choice("unseen", "Unseen only", self._with("seen", [] if chosen else ["no"]), chosen)

    def team(self) -> Choice | None:
        """The page of replies sets this filter, and the grid only takes it off."""
        team = self.filter.team
        return Choice("team", team.label, self._with("team"), True) if team else None

    def orders(self) -> list[Choice]:
        return [
            Choice("by-arrival", "By arrival", self._with("order"), not self.filter.by_name),
            Choice("by-name", "By name", self._with("order", ["name"]), self.filter.by_name),
        ]

    def without_search(self) -> list[tuple[str, str]]:
        """The current parameters except the search, for the search form's hidden fields."""
        return [
            (name, value)
            for name, own in self.parameters.lists()
            if name not in ("after", "q")
            for value in own
        ]

    def window(self) -> Window:
        """A page starts after an applicant, not at a number, so nobody is skipped as others leave it."""
        count, start = self.filter.count, self.filter.count_through(self.parameters.get("after", ""))
        if start >= count:
            start = max(count - ROWS_A_PAGE, 0)
        # From the last applicant before the previous page, whom the link to it names.
        first = max(start - ROWS_A_PAGE - 1, 0)
        ids = self.filter.ids(first, start + ROWS_A_PAGE)
        shown = ids[start - first :]
        previous = self._with("after", [str(ids[0])] if ids and start > ROWS_A_PAGE else []) if start else ""
        following = self._with("after", [str(shown[-1])]) if shown and start + len(shown) < count else ""
        return Window(shown, start + 1, start + len(shown), previous, following)

    def _findings(self, column: Column) -> list[Choice]:
        name, wanted = parameter(column), self.filter.wanted[column]
        counts = self.filter.finding_counts(column)
        return [
            Choice(
                id=f"{name}-{each}",
                label=_SHORT_LABELS.get(each, each.label),
                address=self._with(
                    name, [other for other in Finding if (other in wanted) != (other is each)]
                ),
                chosen=each in wanted,
                count=counts[each],
                title=each.label,
            )
            for each in Finding
        ]

    def _with(self, name: str, values: Sequence[str] = ()) -> str:
        kept = [(key, own) for key, own in self.parameters.lists() if key not in ("after", name)]
        return f"?{urlencode([*kept, (name, values)], doseq=True)}"
