"""What a column asks, read from its kind and text."""

import hashlib
from functools import lru_cache

from extraction.questions.answers import BadQuestion
from extraction.questions.asking import ANSWERS_VERSION, read_question
from extraction.questions.credentials import CredentialQuestion
from extraction.questions.requirement import Requirement
from extraction.skills import Skills
from recruiter.answering import credentials
from recruiter.indexing.fields import Field
from recruiter.indexing.words import words_of
from recruiter.models import Column
from recruiter.processing import vocabulary
from recruiter.search.query import Query
from recruiter.search.syntax import Expression, QueryError, Term, parse, parse_names
from recruiter.search.traits import trait_warning

# Raise it when the same resume would give a column another cell. Stored cells are then made again.
CELLS_VERSION = 1


def read_kind(kind: str, text: str) -> str:
    """The kind that a column with this text has. Raises `QueryError` for text that it cannot have."""
    if kind not in Column.IN_PLAIN_WORDS:
        _expression(kind, text)
        return kind
    try:
        question = read_question(text, credentials=credentials.current(), skills=vocabulary.current())
    except BadQuestion as error:
        raise QueryError(str(error)) from error
    if isinstance(question, Requirement):
        return Column.Kind.QUESTION
    return Column.Kind.CREDENTIAL if isinstance(question, CredentialQuestion) else Column.Kind.TIME


def query_of(column: Column, skills: Skills) -> Query:
    """Only for a column that is not in plain words."""
    return _query(column.kind, column.text, skills)


def warning_of(column: Column) -> str:
    return _warning(column.kind, column.text)


def keyword_basis(column: Column, skills: Skills) -> str:
    """Changes with the column's own aliases, so that editing one skill doesn't remake every cell."""
    return _keyword_basis(column.kind, column.text, skills)


def question_basis(column: Column, *sources: object) -> str:
    return hash_of(CELLS_VERSION, ANSWERS_VERSION, column.text, str(column.model_use), *sources)


@lru_cache(maxsize=1)
def skills_basis(skills: Skills) -> str:
    return hash_of(*(skill.spellings for skill in skills.skills))


def hash_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _expression(kind: str, text: str) -> Expression:
    return parse(text) if kind == Column.Kind.SEARCH else parse_names(Field(kind), text)


@lru_cache(maxsize=500)
def _query(kind: str, text: str, skills: Skills) -> Query:
    return Query(_expression(kind, text), skills)


@lru_cache(maxsize=500)
def _keyword_basis(kind: str, text: str, skills: Skills) -> str:
    query = _query(kind, text, skills)
    needles = sorted(needle.text for each in query.needles.values() for needle in each.possible)
    return hash_of(CELLS_VERSION, str(kind), str(query.expression), needles)


@lru_cache(maxsize=500)
def _warning(kind: str, text: str) -> str:
    if kind in Column.IN_PLAIN_WORDS:
        return trait_warning(Term(text)) if words_of(text) else ""
    return trait_warning(_expression(kind, text))
