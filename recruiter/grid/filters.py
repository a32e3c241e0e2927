"""Which of an opening's applicants a query string asks for, and how many each further filter would leave."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import BooleanField, Count, F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Collate, Lower
from django.http import QueryDict

from recruiter.accounts import permissions
from recruiter.answering import filling, findings
from recruiter.applicants import replies, triage
from recruiter.applicants.names import shown_name
from recruiter.grid import columns
from recruiter.intake import set_aside
from recruiter.models import MASKED, Application, Column, Finding, Opening, Stage, Upload
from recruiter.processing import vocabulary
from recruiter.search.lookup import found_among
from recruiter.search.query import Query
from recruiter.search.syntax import QueryError, parse

PATIENCE = 1.0  # seconds that a page spends on stale cells, before it leaves the rest to a worker


def application_ids(user: User, opening: Opening, query: QueryDict, *, keep: int | None = None) -> list[int]:
    """The rows of the current filter, in order. `keep` stays in even if it has just left the filter."""
    chosen = Filter(user, opening, query)
    passing = chosen.applications.values("pk")
    ids = list(chosen.everyone.filter(Q(pk__in=passing) | Q(pk=keep)).values_list("pk", flat=True))
    return ids if keep is None or keep in ids else [keep, *ids]  # one that is set aside has no row


def parameter(column: Column) -> str:
    return f"c{column.pk}"


class Filter:
    """Parameters that mean nothing, such as those of a column that was removed, are ignored."""

    def __init__(
        self, user: User, opening: Opening, parameters: QueryDict, *, patience: float = PATIENCE
    ) -> None:
        self.user, self.opening = user, opening
        self.columns = columns.visible(user, opening)
        self.cells_to_come = filling.catch_up(opening, self.columns, patience)
        self.by_name = parameters.get("order") == "name"
        self.stages = [each for each in Stage if each in parameters.getlist("stage")]
        self.seen = {"yes": True, "no": False}.get(parameters.get("seen", ""))
        self.team = next((each for each in replies.Team if each == parameters.get("team")), None)
        self.wanted = {
            column: [each for each in Finding if each in parameters.getlist(parameter(column))]
            for column in self.columns
        }
        # An export names the rows on the screen, since opening a cell can take one out of the filter.
        self.shown = [int(each) for each in re.findall(r"[0-9]{1,18}", parameters.get("shown", ""))]
        self.text = parameters.get("q", "").strip()
        self.query, self.problem = None, ""
        try:
            self.query = Query(parse(self.text), vocabulary.current()) if self.text else None
        except QueryError as error:
            self.problem = str(error)

    @property
    def narrows(self) -> bool:
        return bool(self._conditions)

    @cached_property
    def everyone(self) -> QuerySet[Application]:
        """All applicants, in order of arrival or of name. There is no other order."""
        # A note on a file that is set aside counts as unread too, so it must be there to be read.
        aside = [] if self.team else self._set_aside
        applications = permissions.applications(self.user, self.opening).exclude(pk__in=aside)
        key = _name_key() if self.by_name else F("received_at")
        return applications.alias(sort_key=key).order_by("sort_key", "id")

    @property
    def applications(self) -> QuerySet[Application]:
        """Those who pass every filter, in order."""
        return self._passing() | self.everyone.filter(pk__in=self.shown) if self.shown else self._passing()

    def ids(self, start: int = 0, end: int | None = None) -> list[int]:
        return list(self.applications.values_list("pk", flat=True)[start:end])

    @cached_property
    def count(self) -> int:
        return sum(
            count for stage, count in self._by_stage.items() if not self.stages or stage in self.stages
        )

    @cached_property
    def total(self) -> int:
        return self.everyone.count() if self.narrows else self.count

    def count_through(self, application: str) -> int:
        """How many of the filter come before this applicant or are this one, who need not be in it."""
        if not (application.isdecimal() and len(application) < 19):
            return 0
        key = (
            self.everyone.filter(pk=application)
            .annotate(key=F("sort_key"))
            .values_list("key", flat=True)
            .first()
        )
        if key is None:
            return 0
        return self.applications.filter(Q(sort_key__lt=key) | Q(sort_key=key, pk__lte=application)).count()

    def finding_counts(self, column: Column) -> Counter[Finding]:
        """Counts the column's findings among the applicants who pass all the other filters."""
        if not self.wanted[column]:
            return self._findings[column.pk]
        return findings.counts_in(column, self._passing(but=column))

    def stage_counts(self) -> Counter[str]:
        return self._by_stage

    def unseen(self, ids: Sequence[int]) -> set[int]:
        unseen = Application.objects.filter(~triage.seen_by(self.user), pk__in=ids)
        return set(unseen.values_list("pk", flat=True))

    @property
    def unsearched(self) -> int:
        """Applicants in whom a search can find nothing, because none of their files is read."""
        unread = self.everyone.exclude(MASKED).exclude(uploads__resume__indexed__isnull=False)
        return (
            unread.count() + self.everyone.filter(MASKED).exclude(uploads__resume__mask__isnull=False).count()
        )

    @property
    def files_set_aside(self) -> int:
        return Upload.objects.filter(application__in=self._set_aside, duplicate_of=None).count()

    @cached_property
    def _set_aside(self) -> list[int]:
        return list(set_aside.applications(self.opening).values_list("pk", flat=True))

    @cached_property
    def _by_stage(self) -> Counter[str]:
        return Counter(dict(self._passing(but="stage").order_by().values_list("stage").annotate(Count("pk"))))

    @cached_property
    def _findings(self) -> dict[int, Counter[Finding]]:
        return findings.counts(self.applications, self.count)

    def _passing(self, but: Column | str | None = None) -> QuerySet[Application]:
        return self.everyone.filter(*(each for name, each in self._conditions.items() if name != but))

    @cached_property
    def _conditions(self) -> dict[Column | str, Any]:
        """For each filter in use, what it asks of an application."""
        conditions: dict[Column | str, Any] = {
            column: findings.condition(column, wanted) for column, wanted in self.wanted.items() if wanted
        }
        if self.stages:
            conditions["stage"] = Q(stage__in=self.stages)
        if self.seen is not None:
            conditions["seen"] = triage.seen_by(self.user) if self.seen else ~triage.seen_by(self.user)
        if self.team:
            conditions["team"] = replies.condition(self.user, self.team)
        if self.text:
            # Looked up once, since every count of the page needs it.
            found = found_among(self.everyone.order_by(), self.query) if self.query else []
            conditions["q"] = _AnyOf(F("pk"), Value(f"{{{','.join(map(str, found))}}}"))
        return conditions


class _AnyOf(Func):
    """As `__in`, with the ids in one string. Django is slow to list thousands."""

    template, arg_joiner, output_field = "%(expressions)s::bigint[])", " = ANY(", BooleanField()


def _name_key() -> Func:
    """Accents sort with their letters, whatever the database's own collation."""
    bare = Func(
        shown_name(),
        template="regexp_replace(normalize(%(expressions)s, NFKD), '[\u0300-\u036f]', '', 'g')",
        output_field=TextField(),
    )
    return Collate(Lower(bare), "C")
