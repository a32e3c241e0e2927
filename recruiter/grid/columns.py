"""An opening's columns: what each asks, and adding and moving them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from extraction.skills import Skills
from recruiter.indexing.fields import Field
from recruiter.models import Column, Opening
from recruiter.search.query import Query
from recruiter.search.syntax import Expression, QueryError, parse, parse_names

MOST_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Question:
    """A column with its parsed query."""

    column: Column
    query: Query


def expression_of(column: Column) -> Expression:
    """Raises `QueryError` for text that no column can have."""
    if column.kind == Column.Kind.SEARCH:
        return parse(column.text)
    return parse_names(Field(column.kind), column.text)


def questions(columns: Iterable[Column], skills: Skills) -> list[Question]:
    return [Question(column, Query(expression_of(column), skills)) for column in columns]


def identity(column: Column) -> tuple[str, str]:
    return column.kind, column.text.casefold()


@transaction.atomic
def add(opening: Opening, wanted: Iterable[Column]) -> list[Column]:
    """Adds the columns that are new, or raises `QueryError` and adds none."""
    present = _locked(opening)
    taken = set(map(identity, present))
    new = list({identity(each): each for each in wanted if identity(each) not in taken}.values())
    if not new:
        raise QueryError("The grid has this column already.")
    if len(present) + len(new) > MOST_COLUMNS:
        raise QueryError(f"A grid has at most {MOST_COLUMNS} columns, and this one has {len(present)}.")
    for position, column in enumerate(new, start=present[-1].position + 1 if present else 0):
        expression_of(column)
        column.opening, column.position = opening, position
    return Column.objects.bulk_create(new)


@transaction.atomic
def move(column: Column, by: int) -> None:
    columns = _locked(column.opening)
    if column in columns:
        at = columns.index(column)
        columns.insert(max(at + by, 0), columns.pop(at))
    for position, each in enumerate(columns):
        each.position = position
    Column.objects.bulk_update(columns, ["position"])


def _locked(opening: Opening) -> list[Column]:
    # Without the key, so that uploads to the opening need not wait.
    Opening.objects.select_for_update(no_key=True).get(pk=opening.pk)
    return list(opening.columns.all())
