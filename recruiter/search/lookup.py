"""A query as SQL on the GIN index. It reads the words of few resumes, or of none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL

from recruiter.indexing.store import OVERLONG, pairs
from recruiter.models import MASKED, Application, Opening
from recruiter.search.query import Asked, Needle, Query
from recruiter.search.syntax import terms

# An applicant's files count together.
_APPLICATIONS = "SELECT application_id FROM recruiter_upload GROUP BY application_id HAVING {}"
_ANY_FILE_IN = "bool_or(resume_id IN ({}))"
_RESUMES = "SELECT resume_id FROM recruiter_indexedresume"
_MASKS = "SELECT resume_id FROM recruiter_mask"
_TYPED = "SELECT resume_id FROM recruiter_submission WHERE {}"

# The planner takes the index's table for a small one: it doesn't count the cost of unpacking each tsvector.
# And it hashes the resumes of a lookup only if they fit into work_mem.
_SETTINGS = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'"


@dataclass(frozen=True, slots=True)
class Sql:
    text: str
    parameters: Sequence[Any] = ()

    def __and__(self, other: "Sql") -> "Sql":
        return self.joined("AND", other)

    def __or__(self, other: "Sql") -> "Sql":
        return self.joined("OR", other)

    def joined(self, operator: str, other: "Sql") -> "Sql":
        return Sql(f"({self.text}) {operator} ({other.text})", [*self.parameters, *other.parameters])

    def inside(self, template: str) -> "Sql":
        return Sql(template.format(self.text), self.parameters)


def found_among(applications: QuerySet[Application], query: Query) -> list[int]:
    """The ids of the applications that the query finds, in the order of `applications`."""
    among = _among(select(query))
    if Opening.objects.exclude(masked_until="").exists():
        # Only covered words count for a masked applicant, so that a name neither finds nor rules them out.
        among = among & ~MASKED | _among(select(query, _MASKS)) & MASKED
    listed, arguments = applications.filter(among).values("pk").query.sql_with_params()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_SETTINGS)
        cursor.execute(f"SELECT ARRAY({listed})", arguments)  # one value loads quicker than 30,000 rows
        ids: list[int] = cursor.fetchone()[0]
        transaction.set_rollback(True)  # ends the settings inside an outer transaction too
    return ids


def _among(found: Sql) -> Q:
    # With IN, Postgres would hash every application, however few are found.
    return Q(RawSQL(f"recruiter_application.id = ANY(ARRAY({found.text}))", found.parameters, BooleanField()))


def select(query: Query, index: str = _RESUMES) -> Sql:
    """The ids of the applications found, whoever may see them."""
    condition = query.evaluate(partial(_having, index), Asked.SEARCHED)
    if any(negated for _, negated in terms(query.expression)):
        condition &= Sql(index).inside(_ANY_FILE_IN)  # "NOT intern" must not list those who are not read
    return condition.inside(_APPLICATIONS)


def _having(index: str, needles: Sequence[Needle], negated: bool) -> Sql:
    having = f"{index} WHERE lexemes @@ ANY(%s::tsquery[])"
    exact = [each for each in needles if len(each.words) <= (1 if each.prefix else 2)]
    # For a longer phrase the index only knows that each pair of its words is somewhere.
    longer = [each for each in needles if each not in exact]
    candidates = [*map(_tsquery, longer), _lexeme(OVERLONG)]
    checks = " OR ".join(["strpos(words, %s) > 0"] * len(needles))
    texts = [each.text for each in (*longer, *exact)]  # the likeliest first: each check unpacks the words
    resumes = Sql(f"{having} AND ({checks})", [candidates, *texts])
    if exact:
        resumes = resumes.joined("UNION ALL", Sql(having, [list(map(_tsquery, exact))]))
    # What an applicant typed finds them, unless they are masked, and never rules them out.
    if index == _RESUMES and not negated:
        resumes = resumes.joined("UNION ALL", Sql(checks, texts).inside(_TYPED))
    return resumes.inside(f"NOT {_ANY_FILE_IN}" if negated else _ANY_FILE_IN)


def _tsquery(needle: Needle) -> str:
    lexemes = pairs(needle.words) or needle.words
    return f"({' & '.join(map(_lexeme, lexemes))}{':*' * needle.prefix})"


def _lexeme(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
