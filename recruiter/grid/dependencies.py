"""The facts on which a cell of some grid depends."""

from collections import defaultdict

from django.db.models import QuerySet

from recruiter.grid.columns import questions
from recruiter.indexing.fields import FIELD_OF, fact_words
from recruiter.models import Column, Fact
from recruiter.processing import vocabulary
from recruiter.search.query import Needle, holds

_OPENING = "resume__uploads__application__opening"


def depended_on(facts: QuerySet[Fact]) -> set[int]:
    """The ids of the facts that a column of their opening asks for, by their value or a competing one."""
    asked: dict[int, set[Needle]] = defaultdict(set)
    for question in questions(Column.objects.all(), vocabulary.current()):
        for needles in question.query.needles.values():
            asked[question.column.opening_id].update(needles.in_facts)
    candidates = facts.filter(kind__in=FIELD_OF, **{f"{_OPENING}__in": asked}).order_by()
    return {
        pk
        for pk, kind, value, others, opening in candidates.values_list(
            "pk", "kind", "value", "record__alternatives", _OPENING
        )
        for each in (value, *(other["value"] for other in others or ()))
        if holds(fact_words(FIELD_OF[kind], each, False), asked[opening])
    }
