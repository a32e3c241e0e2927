"""How one resume is typeset and worded. That depends on the seed and language, never on the facts."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from extraction.samples.content import content
from extraction.samples.person import Date, Entry, Person
from extraction.samples.plan import Theme

# How an entry's first lines go: "/" starts a line, and ">" moves to the right margin.
_ARRANGEMENTS = (
    "role > dates / organisation place",
    "role > dates / organisation > place",
    "organisation > place / role > dates",
    "organisation > dates / role",
    "organisation place > dates / role",
    "role organisation > dates",
    "organisation role > dates",
    "role organisation place > dates",
    "role / organisation place / dates",
    "role / organisation dates",
    "role / organisation / dates place",
    "organisation / role / dates",
    "organisation place / role dates",
    "organisation / role (dates)",
    "dates / role / organisation place",
    "dates / organisation role",
    "dates organisation / role",
    "dates role organisation place",
    "role organisation dates",
    "role organisation place (dates)",
    "role at organisation / dates",
    "role at organisation > dates",
    "organisation: / role: / dates:",
)
_ORDERS = (
    "summary jobs education skills certifications languages projects volunteering awards hobbies referees",
    "summary skills jobs projects education certifications awards languages volunteering hobbies referees",
    "summary education jobs volunteering projects skills languages certifications awards hobbies referees",
    "summary jobs volunteering skills languages education certifications projects hobbies awards referees",
)
_ACCENTS = ("#1f3a5f", "#0f5e5a", "#7a2438", "#2b2f36", "#1d5fa8", "#4b3a78", "#8a4a12", "#2f5d34")


@dataclass(frozen=True, slots=True)
class Design:
    theme: Theme
    words: dict[str, str]  # the synonym chosen for each heading and caption
    order: tuple[str, ...]  # of the sections
    jobs: str  # an arrangement
    education: str
    separator: str
    emphasis: Literal["italic", "accent", "bold", "none"]  # of the second field of an entry
    date_format: str
    range: str
    open_range: str
    education_dates: Literal["months", "years", "last month", "last year"]
    heading: Literal["rule", "band", "large", "bold", "tracked", "spaced", "colon", "capitals"]
    capitals: bool  # in headings
    name: Literal["plain", "capitals", "tracked"]
    contact: Literal["line", "stack", "captioned", "split", "above"]
    skills: Literal["commas", "separated", "captioned", "bullets", "grid", "chips", "rated"]
    languages: str  # a pattern for a language and its level
    certifications: str
    bullet: str  # empty for running prose
    styled: bool = True
    centred: bool = False
    grouped: bool = False  # roles at one employer share its line
    oldest_first: bool = False
    headline: bool = True
    summary: bool = True
    title: bool = False  # "Curriculum Vitae" above the name
    personal: bool = False  # date of birth and street
    running: bool = False  # a header and page numbers
    letter: bool = False

    def shown(self, person: Person) -> Person:
        """The person without the details that this design leaves out."""
        years = self.date_format == "yyyy"
        jobs = [_in_years(job) if years else job for job in person.jobs]
        education = [
            _in_years(degree) if years or "year" in self.education_dates else degree
            for degree in person.education
        ]
        if "last" in self.education_dates:
            education = [replace(degree, start=None) if degree.end else degree for degree in education]
        step = -1 if self.oldest_first else 1
        return replace(
            person,
            name=person.name if self.name == "plain" else person.name.upper(),
            jobs=tuple(jobs[::step]),
            education=tuple(education[::step]),
        )


def choose_design(seed: int, language: str) -> Design:
    random, wording = Random(f"look {seed}"), content(language)
    choice = random.choice

    def chance(share: float) -> bool:
        return random.random() < share

    jobs = choice(_ARRANGEMENTS)
    education = jobs if chance(0.6) else choice(_ARRANGEMENTS)
    return Design(
        theme=Theme(
            font=choice(("sans", "sans", "serif", "humanist")),
            size=choice((9.0, 9.5, 10.0, 10.0, 10.5, 11.0)),
            leading=choice((1.18, 1.25, 1.3, 1.4)),
            accent=choice(_ACCENTS),
            margin=choice((36.0, 42.0, 50.0, 60.0)),
            page=(612.0, 792.0) if language == "en" and chance(0.5) else (595.0, 842.0),
            side_width=choice((0.27, 0.3, 0.34)),
            gutter=choice((14.0, 22.0, 30.0, 36.0)),
            side_fill=choice(("", "light", "dark")),
            dark_top=chance(0.25),
            side_first=chance(0.5),
        ),
        words={key: choice(synonyms) for key, synonyms in wording.words.items()},
        order=tuple(choice(_ORDERS).split()),
        jobs=jobs,
        education=education.replace(" at ", " "),
        separator=choice((", ", ", ", " | ", " – ", " · ", " - ", " — ", " / ", " • ")),
        emphasis=choice(("italic", "accent", "bold", "none")),
        date_format=choice(wording.date_formats),
        range=choice(wording.ranges),
        open_range=choice(wording.open_ranges),
        education_dates=choice(("months", "months", "years", "years", "last month", "last year")),
        heading=choice(("rule", "rule", "rule", "band", "large", "large", "bold", "tracked", "spaced")),
        capitals=chance(0.6),
        name=choice(("plain", "plain", "plain", "capitals", "tracked")),
        contact=choice(("line", "line", "stack", "captioned", "split", "above")),
        skills=choice(("commas", "separated", "captioned", "captioned", "bullets", "grid", "chips", "rated")),
        languages=choice(("{} ({})", "{} – {}", "{}: {}", "{}")),
        certifications=choice(("{name}", "{name} ({year})", "{name}, {issuer}, {year}", "{year} – {name}")),
        bullet=choice(("•", "•", "•", "–", "-", "·", "")),
        centred=chance(0.3),
        grouped=chance(0.6),
        oldest_first=chance(0.08),
        headline=chance(0.6),
        summary=chance(0.7),
        title=chance(0.15),
        personal=chance(0.15 if language == "en" else 0.5),
        running=chance(0.35),
        letter=chance(0.08),
    )


def _in_years(entry: Entry) -> Entry:
    return replace(
        entry, start=entry.start and Date(entry.start.year), end=entry.end and Date(entry.end.year)
    )
