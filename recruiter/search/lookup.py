"""A query as SQL on the GIN index. It finds whom `Query.finds` finds, without reading their words."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from recruiter.indexing.store import OVERLONG, pairs
from recruiter.models import Application
from recruiter.search.query import Needle, Query
from recruiter.search.syntax import Expression, Not, Or, Term

Sql = tuple[str, list[Any]]

# An applicant's files count together. ARRAY() makes Postgres ask the GIN index once, and not for each upload.
_APPLICATIONS = "SELECT application_id FROM recruiter_upload WHERE resume_id = ANY(ARRAY({}))"
_RESUMES = "SELECT resume_id FROM recruiter_indexedresume"
_HAVING = f"{_RESUMES} WHERE lexemes @@ %s::tsquery"


def found_among(applications: QuerySet[Application], query: Query) -> QuerySet[Application]:
    sql, parameters = select(query)
    with transaction.atomic(), connection.cursor() as cursor:
        # The planner takes the table for a small one: it doesn't count the cost of unpacking each tsvector.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        cursor.execute(f"SELECT ARRAY({sql})::text", parameters)
        (ids,) = cursor.fetchone()
        transaction.set_rollback(True)  # ends the settings inside an outer transaction too
    return applications.filter(pk__in=RawSQL("SELECT unnest(%s::bigint[])", [ids]))


def select(query: Query) -> Sql:
    """The ids of the applications found, whoever may see them."""
    return _select(query, query.expression, negated=False)


def _select(query: Query, expression: Expression, *, negated: bool) -> Sql:
    if isinstance(expression, Term):
        return _having(query.needles[expression].searched(negated=negated))
    if isinstance(expression, Or):
        return _joined("UNION", [_select(query, part, negated=negated) for part in expression.parts])
    parts = (expression,) if isinstance(expression, Not) else expression.parts
    wanted = [_select(query, part, negated=negated) for part in parts if not isinstance(part, Not)]
    unwanted = [_select(query, part.part, negated=not negated) for part in parts if isinstance(part, Not)]
    among = _joined("INTERSECT", wanted) if wanted else (_APPLICATIONS.format(_RESUMES), [])
    return _joined("EXCEPT", [among, *unwanted])


def _having(needles: Sequence[Needle]) -> Sql:
    exact = [each for each in needles if len(each.words) <= (1 if each.prefix else 2)]
    # For a longer phrase the index only knows that each pair of its words is somewhere.
    candidates = [*(_tsquery(each) for each in needles if each not in exact), _lexeme(OVERLONG)]
    checks = " OR ".join(["strpos(words, %s) > 0"] * len(needles))
    parts: list[Sql] = [
        (f"{_HAVING} AND ({checks})", [" | ".join(candidates), *(each.text for each in needles)])
    ]
    if exact:
        parts.append((_HAVING, [" | ".join(map(_tsquery, exact))]))
    sql, parameters = _joined("UNION ALL", parts)
    return _APPLICATIONS.format(sql), parameters


def _tsquery(needle: Needle) -> str:
    lexemes = pairs(needle.words) or needle.words
    return f"({' & '.join(map(_lexeme, lexemes))}{':*' * needle.prefix})"


def _lexeme(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _joined(operator: str, parts: Sequence[Sql]) -> Sql:
    sql = f" {operator} ".join(f"({sql})" for sql, _ in parts)
    return sql, [parameter for _, parameters in parts for parameter in parameters]
