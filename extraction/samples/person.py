"""The facts of a fictional person, apart from how they are printed. Edit with `dataclasses.replace`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Date(NamedTuple):
    year: int
    month: int | None = None

    def __str__(self) -> str:
        return f"{self.year}-{self.month:02}" if self.month else str(self.year)

    def plus(self, months: int) -> "Date":
        year, month = divmod(self.year * 12 + (self.month or 1) - 1 + months, 12)
        return Date(year, month + 1)

    def months_until(self, other: "Date") -> int:
        return (other.year - self.year) * 12 + (other.month or 1) - (self.month or 1)


# Fixed, so that a seed gives the same resume on any day.
TODAY = Date(2026, 6)


@dataclass(frozen=True, slots=True)
class Entry:
    """A job, a degree or a spell of volunteering."""

    organisation: str  # the employer or the institution
    role: str | None  # the title or the degree
    start: Date | None
    end: Date | None  # None while it lasts
    place: str = ""
    details: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Certification:
    name: str
    date: Date
    issuer: str = ""


@dataclass(frozen=True, slots=True)
class Referee:
    name: str
    title: str
    employer: str
    email: str
    phone: str


@dataclass(frozen=True, slots=True)
class Person:
    language: str  # of the resume, ISO 639-1
    name: str
    email: str
    phone: str
    location: str
    born: Date
    jobs: tuple[Entry, ...]  # newest first, as is education
    education: tuple[Entry, ...]
    skills: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by caption
    languages: dict[str, str] = field(default_factory=dict)  # to level, the mother tongue first
    certifications: tuple[Certification, ...] = ()
    headline: str = ""
    summary: str = ""
    street: str = ""
    link: str = ""
    female: bool = False  # forms print it, and titles agree with it in several languages
    furigana: str = ""
    # The rest looks like facts, and none of it is labelled.
    volunteering: tuple[Entry, ...] = ()
    projects: dict[str, str] = field(default_factory=dict)  # to description
    awards: tuple[str, ...] = ()
    hobbies: tuple[str, ...] = ()
    referees: tuple[Referee, ...] = ()
    addressee: str = ""  # the company that a cover letter is written to

    @property
    def skill_names(self) -> list[str]:
        return [skill for group in self.skills.values() for skill in group]

    def labels(self) -> dict[str, Any]:
        """What a perfect reader would find, if all of this person were printed."""
        return {
            "language": self.language,
            "name": self.name,
            "emails": [self.email] if self.email else [],
            "phones": [self.phone] if self.phone else [],
            "jobs": [_entry_labels(job, "employer", "title") for job in self.jobs],
            "education": [_entry_labels(degree, "institution", "degree") for degree in self.education],
            "skills": self.skill_names or None,
            "languages": list(self.languages),
            "certifications": [certification.name for certification in self.certifications],
        }


def _entry_labels(entry: Entry, organisation: str, role: str) -> dict[str, str | None]:
    return {
        organisation: entry.organisation,
        role: entry.role,
        "start": str(entry.start) if entry.start else None,
        "end": str(entry.end) if entry.end else "present" if entry.start else None,
    }
