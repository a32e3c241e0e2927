"""What a question gets for one resume: a finding, and the passages that it rests on."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.document import Span

MOST_QUOTES = 3


class Finding(StrEnum):
    FOUND = "found"
    NEEDS_A_LOOK = "needs-a-look"
    NOT_FOUND = "not-found"


class Standing(StrEnum):
    """What a passage says of a credential, strongest first."""

    HELD = "held"
    STUDYING = "studying"
    MENTIONED = "mentioned"


@dataclass(frozen=True, slots=True)
class Quote:
    span: Span
    quote: str
    entry: str | None = None
    note: str = ""  # for the recruiter, written by code: "says that they helped", "2 years 3 months"
    standing: Standing | None = None
    agree: int = 0  # model runs that pointed at it


@dataclass(frozen=True, slots=True)
class Answer:
    finding: Finding
    quotes: tuple[Quote, ...] = ()  # best first
    note: str = ""  # why it needs a look, or the time that was counted
    agree: int = 0  # of the first quote
    runs: int = 0  # planned; none when no model was asked


class BadQuestion(ValueError):
    """The message tells the recruiter what to type instead."""
