"""The query language: words, "phrases", fields, AND, OR, NOT and parentheses."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple, TypeAlias

from recruiter.indexing.fields import Field
from recruiter.indexing.words import words_of

LONGEST_QUERY = 1000
MOST_TERMS = 40
DEEPEST_NESTING = 10
SHORTEST_PREFIX = 3

_FIELDS = {field.value: field for field in Field} | {
    "skills": Field.SKILL,
    "company": Field.EMPLOYER,
    "cert": Field.CERTIFICATION,
    "licence": Field.CERTIFICATION,
    "license": Field.CERTIFICATION,
}
_SIGNS = {"|": "OR", "||": "OR", "&&": "AND"}
# What word processors and Japanese keyboards type for the signs of the language.
_TYPED = str.maketrans("“”„«»「」＂（）：＊＋＃．", '"' * 8 + "():*+#.")
_TOKEN = re.compile(
    r"""
      (?P<bracket>[()])
    | "(?P<phrase>[^"]*)(?P<closed>")?
    | (?P<minus>-)(?=[\w"(.])
    | (?P<field>[A-Za-z]+):(?!//)
    | (?P<word>(?:[^\s()",;、，]|(?<=\d),(?=\d))+)
    """,
    re.VERBOSE,
)


class QueryError(Exception):
    """The message is for whoever typed the query."""


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    field: Field | None = None
    quoted: bool = False
    prefix: bool = False

    def __str__(self) -> str:
        text = self.text + "*" * self.prefix
        return (f"{self.field}:" if self.field else "") + (f'"{text}"' if self.quoted else text)


@dataclass(frozen=True, slots=True)
class Not:
    part: "Expression"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.part)}"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Expression", ...]

    def __str__(self) -> str:
        return " AND ".join(map(_bracketed, self.parts))


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Expression", ...]

    def __str__(self) -> str:
        return " OR ".join(map(_bracketed, self.parts))


Expression: TypeAlias = Term | Not | And | Or


def parse(query: str) -> Expression:
    tokens = list(_tokens(cleaned(query)))
    if not tokens:
        raise QueryError("Type a word to search for. Punctuation alone is not searched.")
    return _limited(_Parser(tokens).whole())


def parse_names(field: Field, names: str) -> Expression:
    """What a column of one field asks for: a name, or several with "or" or commas between them."""
    # A comma belongs to names such as "Boston, MA" and "Smith, Jones & Co", as does anything in quotes.
    comma = "" if field in (Field.LOCATION, Field.EMPLOYER, Field.SCHOOL, Field.NAME) else r"|[,;、，](?!\d)"
    pieces = re.split(rf'(?i)(?:,?\s(?:and/)?or\s(?!or\s){comma})(?=(?:[^"]*"[^"]*")*[^"]*$)', cleaned(names))
    parts = [part for piece in pieces if (part := " ".join(piece.replace('"', " ").split()))] or [""]
    found = tuple(_term(part, field, quoted=" " in part) for part in parts)
    return _limited(found[0] if len(found) == 1 else Or(found))


def terms(expression: Expression, *, negated: bool = False) -> Iterator[tuple[Term, bool]]:
    """Each term, and whether it stands under a NOT."""
    if isinstance(expression, Term):
        yield expression, negated
    elif isinstance(expression, Not):
        yield from terms(expression.part, negated=not negated)
    else:
        for part in expression.parts:
            yield from terms(part, negated=negated)


class _Token(NamedTuple):
    type: str  # "(", ")", "AND", "OR", "NOT", "field", "word" or "phrase"
    text: str


def cleaned(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise QueryError(f"This has {len(query):,} characters, and the most is {LONGEST_QUERY:,}.")
    # Control characters include NUL, which Postgres refuses.
    spaced = "".join(each if each.isprintable() else " " for each in query)
    return " ".join(unicodedata.normalize("NFC", spaced).translate(_TYPED).split())


def _tokens(query: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(query):
        if match["bracket"]:
            yield _Token(match[0], match[0])
        elif match["minus"]:
            yield _Token("NOT", "-")
        elif match["field"]:
            yield _Token("field", match["field"].lower())
        elif match["phrase"] is not None:
            if not match["closed"]:
                raise QueryError(f'A quotation mark is not closed. Add " after “{match["phrase"][-30:]}”.')
            yield _Token("phrase", match["phrase"].strip())
        elif (operator := _SIGNS.get(match[0], match[0].upper())) in ("AND", "OR", "NOT"):
            yield _Token(operator, operator)
        elif words_of(match[0]):
            yield _Token("word", match[0])


class _Parser:
    """NOT binds most tightly, then AND, then OR. Terms side by side are joined by AND."""

    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens = [_Token("start", ""), *tokens, _Token("end", "")]
        self.at = 1

    def whole(self) -> Expression:
        expression = self._any(None, 0)
        if not self._take("end"):
            raise QueryError("There is a “)” with no “(” before it.")
        return expression

    def _take(self, type: str) -> bool:
        taken = self.tokens[self.at].type == type
        self.at += taken
        return taken

    def _any(self, field: Field | None, depth: int) -> Expression:
        parts = [self._all(field, depth)]
        while self._take("OR"):
            parts.append(self._all(field, depth))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def _all(self, field: Field | None, depth: int) -> Expression:
        parts = [self._one(field, depth)]
        while self._take("AND") or self.tokens[self.at].type not in ("OR", ")", "end"):
            parts.append(self._one(field, depth))
        return parts[0] if len(parts) == 1 else And(tuple(parts))

    def _one(self, field: Field | None, depth: int) -> Expression:
        if depth > DEEPEST_NESTING:
            raise QueryError(f"Parentheses and NOT can be nested {DEEPEST_NESTING} deep at most.")
        before, token = self.tokens[self.at - 1 : self.at + 1]
        if self._take("NOT"):
            return Not(self._one(field, depth + 1))
        if before.type != "field" and self._take("field"):
            return self._one(_field(token.text), depth)
        if self._take("word") or self._take("phrase"):
            return _term(token.text, field, quoted=token.type == "phrase")
        if self._take("("):
            inner = self._any(field, depth + 1)
            if not self._take(")"):
                raise QueryError("A “(” is not closed. Add “)” where the group ends.")
            return inner
        raise QueryError(_missing(before, token))


def _missing(before: _Token, token: _Token) -> str:
    if before.type == "field":
        return f"“{before.text}:” needs a word or a phrase after it, as in skill:Python."
    if before.type in ("AND", "OR", "NOT"):
        return f'{before.type} needs a word after it. To search for the word itself, write "{before.type}".'
    if token.type in ("AND", "OR"):
        return f'{token.type} needs a word before it. To search for the word itself, write "{token.type}".'
    if before.type == "(":
        return "There is nothing to search for after a “(”."
    return "There is a “)” with no “(” before it."


def _field(name: str) -> Field:
    if name in _FIELDS:
        return _FIELDS[name]
    close = get_close_matches(name, _FIELDS, n=1)
    hint = f"Did you mean “{close[0]}:”?" if close else f"The fields are {', '.join(Field)}."
    raise QueryError(f"There is no field “{name[:30]}:”. {hint} To search for a colon, use quotation marks.")


def _term(text: str, field: Field | None, *, quoted: bool) -> Term:
    prefix, text = text.endswith("*"), text.rstrip("* ")
    words = words_of(text)
    if not words:
        raise QueryError(f"“{text[:30]}” has no letter or digit to search for.")
    if "*" in text:
        raise QueryError("A * works only at the end of a word, as in manag*.")
    if prefix and len("".join(words)) < SHORTEST_PREFIX:
        raise QueryError(f"Put at least {SHORTEST_PREFIX} letters before a *.")
    return Term(text, field, quoted, prefix)


def _limited(expression: Expression) -> Expression:
    count = len(list(terms(expression)))
    if count > MOST_TERMS:
        raise QueryError(f"This has {count} words and phrases, and the most is {MOST_TERMS}.")
    return expression


def _bracketed(expression: Expression) -> str:
    return f"({expression})" if isinstance(expression, And | Or) else str(expression)
