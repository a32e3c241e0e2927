"""Which of an opening's applicants a query string asks for, and how many each further filter would leave."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from django.contrib.auth.models import User
from django.http import QueryDict

from extraction.vocabulary import fold
from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.applicants.names import shown_name
from recruiter.grid.cells import Finding, finding
from recruiter.grid.columns import Question, questions
from recruiter.intake import set_aside
from recruiter.models import Column, Opening, Stage, Upload
from recruiter.processing import vocabulary
from recruiter.search.query import Query, Words
from recruiter.search.syntax import QueryError, parse


class Applicant(NamedTuple):
    id: int  # of the application
    name: str
    stage: str
    seen: bool


def application_ids(user: User, opening: Opening, query: QueryDict, *, keep: int | None = None) -> list[int]:
    """The rows of the current filter, in order. `keep` stays in even if it has just left the filter."""
    chosen = Filter(user, opening, query)
    passing = {each.id for each in chosen.applicants} | {keep}
    ids = [each.id for each in chosen.everyone if each.id in passing]
    return ids if keep is None or keep in ids else [keep, *ids]  # one that is set aside has no row


def parameter(column: Column) -> str:
    return f"c{column.pk}"


class Filter:
    """Parameters that mean nothing, such as those of a column that was removed, are ignored.

    Each applicant is tested in Python. For one opening that is quicker than a lookup for each term.
    """

    def __init__(self, user: User, opening: Opening, parameters: QueryDict) -> None:
        self.user, self.opening = user, opening
        skills = vocabulary.current()
        self.questions = questions(opening.columns.all(), skills)
        self.by_name = parameters.get("order") == "name"
        self.stages = [each for each in Stage if each in parameters.getlist("stage")]
        self.seen = {"yes": True, "no": False}.get(parameters.get("seen", ""))
        self.wanted = {
            question: [each for each in Finding if each in parameters.getlist(parameter(question.column))]
            for question in self.questions
        }
        self.text = parameters.get("q", "").strip()
        self.query, self.problem = None, ""
        try:
            self.query = Query(parse(self.text), skills) if self.text else None
        except QueryError as error:
            self.problem = str(error)

    @property
    def narrows(self) -> bool:
        return bool(self.text or self.stages or self.seen is not None or any(self.wanted.values()))

    @cached_property
    def everyone(self) -> list[Applicant]:
        """All applicants, in order of arrival or of name. There is no other order."""
        applications = permissions.applications(self.user, self.opening).order_by("received_at", "id")
        applications = applications.exclude(pk__in=set_aside.applications(self.opening).values("pk"))
        rows = applications.values_list("pk", shown_name(), "stage", triage.seen_by(self.user))
        everyone = list(map(Applicant._make, rows))
        return (
            sorted(everyone, key=lambda each: (not each.name, fold(each.name))) if self.by_name else everyone
        )

    @cached_property
    def applicants(self) -> list[Applicant]:
        return self._passing()

    def finding_counts(self, question: Question) -> Counter[Finding]:
        """Counts the column's findings among the applicants who pass all the other filters."""
        applicants = self._passing(but=question) if self.wanted[question] else self.applicants
        return Counter(finding(question.query, self._words[each.id]) for each in applicants)

    def stage_counts(self) -> Counter[str]:
        return Counter(each.stage for each in self._passing(but="stage"))

    @property
    def unsearched(self) -> int:
        """Applicants in whom a search can find nothing, because none of their files is read."""
        return sum(not self._words[each.id].text for each in self.everyone)

    def _passing(self, but: Question | str | None = None) -> list[Applicant]:
        failed = (ids for name, ids in self._failing.items() if name != but)
        left_out = set[int]().union(*failed)
        return [each for each in self.everyone if each.id not in left_out]

    @cached_property
    def _failing(self) -> dict[Question | str, set[int]]:
        """For each filter in use, the applicants that it leaves out."""
        failing: dict[Question | str, set[int]] = {}
        if self.stages:
            failing["stage"] = {each.id for each in self.everyone if each.stage not in self.stages}
        if self.seen is not None:
            failing["seen"] = {each.id for each in self.everyone if each.seen != self.seen}
        if self.text:
            failing["q"] = {each.id for each in self.everyone if not self._finds(self._words[each.id])}
        for question, wanted in self.wanted.items():
            if wanted:
                failing[question] = {
                    each.id
                    for each in self.everyone
                    if finding(question.query, self._words[each.id]) not in wanted
                }
        return failing

    def _finds(self, words: Words) -> bool:
        return self.query is not None and bool(words.text) and self.query.finds(words)

    @cached_property
    def _words(self) -> dict[int, Words]:
        applications = permissions.applications(self.user, self.opening)
        uploads = Upload.objects.filter(application__in=applications, duplicate_of=None).order_by()
        words = defaultdict(list)
        for application, stored in uploads.values_list("application", "resume__indexed__words"):
            words[application].append(stored or "")
        asked = frozenset(word for question in self.questions for word in question.query.first_words)
        return {each.id: Words(words[each.id], asked) for each in self.everyone}
