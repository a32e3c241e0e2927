"""A query as SQL on the GIN index. It finds whom `Query.finds` finds, without reading their words."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from recruiter.indexing.store import OVERLONG, pairs
from recruiter.models import Application
from recruiter.search.query import Needle, Query, Words
from recruiter.search.syntax import And, Expression, Not, Or, Term

Sql = tuple[str, list[Any]]

# An applicant's files count together.
_APPLICATIONS = "SELECT application_id FROM recruiter_upload GROUP BY application_id HAVING {}"
_ANY_FILE_IN = "bool_or(resume_id IN ({}))"
_RESUMES = "SELECT resume_id FROM recruiter_indexedresume"
_HAVING = f"{_RESUMES} WHERE lexemes @@ ANY(%s::tsquery[])"

# The planner takes the index's table for a small one: it doesn't count the cost of unpacking each tsvector.
# And it hashes the resumes of a lookup only if they fit into work_mem.
_SETTINGS = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'"


def found_among(applications: QuerySet[Application], query: Query) -> list[int]:
    """The ids of the applications that the query finds, in the order of `applications`."""
    found, parameters = select(query)
    # With IN, Postgres would hash every application, however few are found.
    among = RawSQL(f"recruiter_application.id = ANY(ARRAY({found}))", parameters, BooleanField())
    listed, arguments = applications.filter(among).values("pk").query.sql_with_params()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_SETTINGS)
        cursor.execute(f"SELECT ARRAY({listed})", arguments)  # one value loads quicker than 30,000 rows
        ids: list[int] = cursor.fetchone()[0]
        transaction.set_rollback(True)  # ends the settings inside an outer transaction too
    return ids


def select(query: Query) -> Sql:
    """The ids of the applications found, whoever may see them."""
    conditions = [_condition(query, query.expression, negated=False)]
    if query.finds(Words([])):  # as "NOT intern" does, which must not list those who are not read yet
        conditions.append((_ANY_FILE_IN.format(_RESUMES), []))
    sql, parameters = _joined("AND", conditions)
    return _APPLICATIONS.format(sql), parameters


def _condition(query: Query, expression: Expression, *, negated: bool) -> Sql:
    if isinstance(expression, Not):
        sql, parameters = _condition(query, expression.part, negated=not negated)
        return f"NOT ({sql})", parameters
    if isinstance(expression, And):
        return _joined("AND", [_condition(query, part, negated=negated) for part in expression.parts])
    parts = expression.parts if isinstance(expression, Or) else [expression]
    # Alternatives share one lookup, since most of its time goes on the rows that it finds.
    terms = (query.needles[part] for part in parts if isinstance(part, Term))
    needles = [needle for term in terms for needle in term.searched(negated=negated)]
    others = [_condition(query, part, negated=negated) for part in parts if not isinstance(part, Term)]
    return _joined("OR", [_having(needles), *others] if needles else others)


def _having(needles: Sequence[Needle]) -> Sql:
    exact = [each for each in needles if len(each.words) <= (1 if each.prefix else 2)]
    # For a longer phrase the index only knows that each pair of its words is somewhere.
    longer = [each for each in needles if each not in exact]
    candidates = [*map(_tsquery, longer), _lexeme(OVERLONG)]
    checks = " OR ".join(["strpos(words, %s) > 0"] * len(needles))
    texts = [each.text for each in (*longer, *exact)]  # the likeliest first: each check unpacks the words
    parts: list[Sql] = [(f"{_HAVING} AND ({checks})", [candidates, *texts])]
    if exact:
        parts.append((_HAVING, [list(map(_tsquery, exact))]))
    sql, parameters = _joined("UNION ALL", parts)
    return _ANY_FILE_IN.format(sql), parameters


def _tsquery(needle: Needle) -> str:
    lexemes = pairs(needle.words) or needle.words
    return f"({' & '.join(map(_lexeme, lexemes))}{':*' * needle.prefix})"


def _lexeme(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _joined(operator: str, parts: Sequence[Sql]) -> Sql:
    sql = f" {operator} ".join(f"({sql})" for sql, _ in parts)
    return sql, [parameter for _, parameters in parts for parameter in parameters]
