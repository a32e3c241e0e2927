"""What is left of the claims once code has checked them against the page and each other."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.claims import Claim, Entry, Kind, Reader
from extraction.document import Box, Notice, Span


class State(StrEnum):
    VERIFIED = "verified"
    UNSTABLE = "unstable"


@dataclass(frozen=True, slots=True)
class Flag:
    """Why a fact is unstable."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Vote:
    """What one reading said about a fact. Every reading has one, the silent and failed too."""

    reading: str
    reader: Reader
    value: str | None  # None when it said nothing
    agrees: bool
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Alternative:
    """A competing value for the same field."""

    value: str
    quote: str
    span: Span
    boxes: tuple[Box, ...]
    readings: tuple[str, ...]
    flags: tuple[Flag, ...] = ()  # checks that it failed, such as lying in another entry


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    entry: str | None  # "job-1", "education-2": numbered in reading order
    value: str
    quote: str
    span: Span
    boxes: tuple[Box, ...]
    state: State
    flags: tuple[Flag, ...] = ()
    votes: tuple[Vote, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    canonical: str | None = None  # a skill's usual name


@dataclass(frozen=True, slots=True)
class Discard:
    """A claim that could not be located. Only admins see it."""

    reading: str
    claim: Claim
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class CrossCheck:
    facts: tuple[Fact, ...]  # in reading order
    entries: tuple[Entry, ...] = ()
    discards: tuple[Discard, ...] = ()
    notices: tuple[Notice, ...] = ()  # in addition to the document's own
