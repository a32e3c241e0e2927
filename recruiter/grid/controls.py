"""The links that filter and page the grid. Each is the current address with one thing changed."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import QueryDict

from recruiter.grid.cells import Finding
from recruiter.grid.columns import Question
from recruiter.grid.filters import Applicant, Filter, parameter
from recruiter.models import Stage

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
class Window:
    """One page of rows."""

    applicants: list[Applicant]
    first: int
    last: int
    previous: str
    next: str


class Controls:
    def __init__(self, chosen: Filter, parameters: QueryDict) -> None:
        self.filter, self.parameters = chosen, parameters

    def headings(self) -> list[tuple[Question, list[Choice]]]:
        return [(question, self._findings(question)) for question in self.filter.questions]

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

    def orders(self) -> list[Choice]:
        return [
            Choice("by-arrival", "By arrival", self._with("order"), not self.filter.by_name),
            Choice("by-name", "By name", self._with("order", ["name"]), self.filter.by_name),
        ]

    def without_search(self) -> list[tuple[str, str]]:
        """The current parameters except the search, for the search form's hidden fields."""
        kept = self._changed("q", [])
        return [(name, value) for name in kept for value in kept.getlist(name)]

    def window(self) -> Window:
        """A page starts after an applicant, not at a number, so nobody is skipped as others leave it."""
        applicants = self.filter.applicants
        places = {str(each.id): place for place, each in enumerate(self.filter.everyone)}
        after = places.get(self.parameters.get("after", ""), -1)
        start = bisect_right(applicants, after, key=lambda each: places[str(each.id)])
        if start == len(applicants):
            start = max(start - ROWS_A_PAGE, 0)
        end = min(start + ROWS_A_PAGE, len(applicants))

        def starting_at(index: int) -> str:
            return self._with("after", [str(applicants[index - 1].id)] if index > 0 else [])

        previous = starting_at(start - ROWS_A_PAGE) if start else ""
        following = starting_at(end) if end < len(applicants) else ""
        return Window(applicants[start:end], start + 1, end, previous, following)

    def _findings(self, question: Question) -> list[Choice]:
        name, wanted = parameter(question.column), self.filter.wanted[question]
        counts = self.filter.finding_counts(question)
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
        return f"?{self._changed(name, values).urlencode()}"

    def _changed(self, name: str, values: Sequence[str]) -> QueryDict:
        changed = self.parameters.copy()
        changed.pop("after", None)
        changed.setlist(name, list(values))
        return changed
