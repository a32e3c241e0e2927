"""What a reader says about a document, before anything is checked."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from extraction.document import Span


class Kind(StrEnum):
    NAME = "name"
    EMAIL = "email"
    PHONE = "phone"
    LOCATION = "location"
    LINK = "link"
    JOB_EMPLOYER = "job.employer"
    JOB_TITLE = "job.title"
    JOB_START = "job.start"
    JOB_END = "job.end"
    EDUCATION_INSTITUTION = "education.institution"
    EDUCATION_DEGREE = "education.degree"
    EDUCATION_START = "education.start"
    EDUCATION_END = "education.end"
    SKILL = "skill"
    SKILL_MENTION = "skill.mention"
    LANGUAGE = "language"
    CERTIFICATION = "certification"
    AWARD = "award"
    PROJECT = "project"
    PUBLICATION = "publication"

    @property
    def is_date(self) -> bool:
        return self.endswith((".start", ".end"))

    @property
    def entry_type(self) -> "EntryType | None":
        """The type of entry that this kind is a field of."""
        prefix = self.partition(".")[0]
        return EntryType(prefix) if prefix in (EntryType.JOB, EntryType.EDUCATION) else None

    @property
    def field(self) -> "Field":
        """Which field of its entry this kind is. Only for kinds that have an `entry_type`."""
        return next(Field(kinds.index(self)) for kinds in FIELDS.values() if self in kinds)


class EntryType(StrEnum):
    JOB = "job"
    EDUCATION = "education"


class Field(IntEnum):
    """What jobs and degrees have in common."""

    ORGANISATION = 0
    ROLE = 1
    START = 2
    END = 3


FIELDS = {
    EntryType.JOB: (Kind.JOB_EMPLOYER, Kind.JOB_TITLE, Kind.JOB_START, Kind.JOB_END),
    EntryType.EDUCATION: (
        Kind.EDUCATION_INSTITUTION,
        Kind.EDUCATION_DEGREE,
        Kind.EDUCATION_START,
        Kind.EDUCATION_END,
    ),
}


class Topic(StrEnum):
    """What a section of a resume is about."""

    CONTACT = "contact"  # also whatever stands above the first heading
    SUMMARY = "summary"
    JOBS = "jobs"
    EDUCATION = "education"
    SKILLS = "skills"
    LANGUAGES = "languages"
    CERTIFICATIONS = "certifications"
    AWARDS = "awards"
    PROJECTS = "projects"
    PUBLICATIONS = "publications"
    VOLUNTEERING = "volunteering"
    REFERENCES = "references"
    OTHER = "other"


class Reader(StrEnum):
    """The families of readers. Each is one voice, however often it agrees with itself."""

    RULES = "spacy"  # the value that stored extractions have for it
    TRAINED = "trained"
    MODEL = "model"
    SPACY = RULES  # programs may use either name


@dataclass(frozen=True, slots=True)
class Claim:
    """The rules and the trained reader give the `span`. A model gives the `quote`, and grounding finds it."""

    kind: Kind
    quote: str
    entry: str | None = None  # means something only within its reading
    span: Span | None = None
    line: int | None = None  # the index in `Document.lines` that a model pointed at: a hint, not proof
    canonical: str | None = None  # a skill's usual name, in the vocabulary that the reader was given
    likelihood: float | None = None  # from 0 to 1, by the trained reader's own account


@dataclass(frozen=True, slots=True)
class Entry:
    """Where one job or degree stands."""

    key: str
    type: EntryType
    span: Span
    # Text outside `span` that the entry may also quote: the employer above several roles.
    shared: tuple[Span, ...] = ()

    def holds(self, span: Span) -> bool:
        return any(part.covers(span) for part in (self.span, *self.shared))


@dataclass(frozen=True, slots=True)
class Section:
    topic: Topic
    span: Span


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a model run gave nothing. Neither field holds resume text."""

    code: str
    message: str
    passing: bool = False  # the same call may work later
    retry_after: float | None = None  # seconds, where the server said


@dataclass(frozen=True, slots=True)
class Reading:
    """One pass over a document: by the rules, by the trained reader, or by one run of a model."""

    name: str  # unique within an extraction, and fit to show: "rules", "run 2"
    reader: Reader
    claims: tuple[Claim, ...] = ()
    entries: tuple[Entry, ...] = ()  # a model gives none
    sections: tuple[Section, ...] = ()  # a model gives none
    model: str | None = None
    failure: Failure | None = None
    # What the trained reader thought possible but did not claim. It has ruled out everything else.
    # None for the other readers, whose silence says nothing.
    guesses: tuple[Claim, ...] | None = None
    denied: tuple[Span, ...] = ()  # named only to deny it or to wish for it: "no Java"
