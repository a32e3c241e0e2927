"""Make up a person from a seed."""

import re
import unicodedata
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from babel import Locale

from extraction.samples.content import content, names
from extraction.samples.person import TODAY, Certification, Date, Entry, Person, Referee

_SPOKEN = ("es", "fr", "de", "it", "pt", "ru", "zh", "ja", "ar", "hi", "pl", "tr", "nl", "ko", "vi", "sw")
_MAILBOXES = ("{0}.{1}", "{0}{1}{2}", "{0[0]}.{1}", "{1}_{0}", "{0}.{1}{2}", "{0[0]}{1}")
_DOMAINS = ("example.com", "example.org", "example.net", "mail.example.com")


class _Name(NamedTuple):
    written: str
    given: str  # in plain Latin letters, for addresses
    family: str
    furigana: str


def invent(seed: int, *, language: str = "en", trade: str | None = None, full: bool = False) -> Person:
    """`full` gives a career long enough to fill a page, with every usual section."""
    return _Inventor(Random(f"person {seed}"), language, trade, full).person()


class _Inventor:
    def __init__(self, random: Random, language: str, trade: str | None, full: bool) -> None:
        self.random, self.language, self.full = random, language, full
        self.content = content(language)
        trades = self.content.trades
        if trade and trade not in trades:
            raise ValueError(f"There is no trade {trade!r} in {language}. Choose from {', '.join(trades)}.")
        self.trade = trades[trade or random.choice(list(trades))]
        self.region = random.choice(self.content.regions)
        self.female = random.random() < 0.5
        self.stems = random.sample(self.content.stems, len(self.content.stems))

    def person(self) -> Person:
        random, content = self.random, self.content
        name = self.name(self.female)
        jobs = self.jobs()
        began = jobs[-1].start or TODAY
        education = self.education(began)
        skills = self.skills()
        headline = jobs[0].role or ""
        summary = self.trade.summary if self.full else ""
        first, second = next(iter(skills.values()))[:2]
        return Person(
            language=self.language,
            name=name.written,
            furigana=name.furigana,
            female=self.female,
            born=Date((education[-1].start or began).year - 18, random.randint(1, 12)),
            email=self.email(name),
            phone=self.pick(self.region.phones),
            location=jobs[0].place,
            street=self.pick(self.region.streets),
            link=f"linkedin.com/in/{name.given}-{random.getrandbits(24):06x}" if self.has(0.4) else "",
            headline=headline,
            summary=(summary or random.choice(content.summaries)).format(
                title=headline, years=max(TODAY.year - began.year, 2), first=first, second=second
            ),
            jobs=jobs,
            education=education,
            skills=skills,
            languages=self.languages() if self.has(0.7) else {},
            certifications=self.certifications(began) if self.has(0.6) else (),
            volunteering=(self.volunteering(began),) if random.random() < 0.25 else (),
            projects=dict(random.sample(list(content.projects.items()), random.choice((0, 0, 0, 1, 2)))),
            awards=self.some(content.awards, 1, 2) if random.random() < 0.2 else (),
            hobbies=self.some(content.hobbies, 3, 4) if self.has(0.4) else (),
            referees=tuple(map(self.referee, jobs[:2])) if random.random() < 0.2 else (),
            addressee=self.pick(self.trade.employers),
        )

    def has(self, chance: float) -> bool:
        return self.random.random() < chance or self.full

    def fill(self, pattern: str) -> str:
        text = pattern.split("|")[-1 if self.female else 0]
        if "{}" in text:
            self.stems.append(self.stems.pop(0))  # in turn, so that no two places share a name
            text = text.replace("{}", self.stems[-1])
        return re.sub(r"(?<![A-Z])#", lambda _: str(self.random.randint(2, 9)), text)  # but not "C#"

    def pick(self, patterns: Sequence[str]) -> str:
        return self.fill(self.random.choice(patterns))

    def some(self, patterns: Sequence[str], least: int, most: int) -> tuple[str, ...]:
        count = min(self.random.randint(least, most), len(patterns))
        return tuple(map(self.fill, self.random.sample(patterns, count)))

    def name(self, female: bool) -> _Name:
        culture = names(self.random.choice(self.content.cultures))
        pools = (culture.female if female else culture.male, culture.family, culture.family, culture.middle)
        given, family, second, middle = (
            self.random.choice(pool).split("|")[-1 if female else 0].split("/") for pool in pools
        )
        pattern = self.random.choice(culture.patterns)
        written = pattern.format(given=given[0], family=family[0], second=second[0], middle=middle[0])
        furigana = " ".join(family[2:] + given[2:])
        return _Name(written, _plain(given[:2][-1]), _plain(family[:2][-1]), furigana)

    def email(self, name: _Name) -> str:
        mailbox = self.random.choice(_MAILBOXES).format(name.given, name.family, self.random.randint(2, 99))
        return f"{mailbox}@{self.random.choice(_DOMAINS)}"

    def jobs(self) -> tuple[Entry, ...]:
        random, titles = self.random, self.trade.titles
        count = 4 if self.full else random.choice((1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8))
        ranks = sorted(random.sample(range(len(titles)), min(count, len(titles))), reverse=True)
        ranks += [0] * (count - len(ranks))
        duties = [*map(self.fill, self.trade.duties), *self.some(self.content.duties, 4, 8)]
        if not self.full:
            random.shuffle(duties)
        each = random.choice((0, 1, 2, 2, 3, 3, 4))
        end = None if self.has(0.7) else TODAY.plus(-random.randint(1, 14))
        jobs: list[Entry] = []
        promoted = False
        for index, rank in enumerate(ranks):
            start = (end or TODAY).plus(-random.randint(14, 50))
            if not promoted:
                employer, place = self.pick(self.trade.employers), self.pick(self.region.cities)
            taken = (4, 3, 3, 2)[index] if self.full else each
            details, duties = tuple(duties[:taken]), duties[taken:]
            jobs.append(Entry(employer, self.fill(titles[rank]), start, end, place, details))
            promoted = rank > 0 and not promoted and random.random() < 0.22
            end = start.plus(-1 if promoted else -random.choice((0, 1, 1, 1, 2, 7)))
        return tuple(jobs)

    def education(self, began: Date) -> tuple[Entry, ...]:
        random, degrees = self.random, self.trade.degrees
        count = 2 if self.full else random.randint(1, 2)
        # The first half of the list are first degrees, and the second half follow them.
        half = (len(degrees) + 1) // 2
        schools = self.trade.schools or self.content.universities
        steps = [(schools, degrees[half:], 2), (schools, degrees[:half], random.randint(3, 4))][-count:]
        if not self.full and random.random() < 0.3:
            steps.append((self.content.schools, self.content.school_degrees, 3))
        opens, closes = (4, 3) if self.language == "ja" else (random.choice((8, 9, 10)), random.randint(5, 7))
        year = began.year - ((began.month or 1) <= closes)
        education = []
        for institutions, roles, length in steps:
            notes = self.some(self.content.study_notes, 1, 1) if random.random() < 0.3 else ()
            dates = Date(year - length, opens), Date(year, closes)
            place = self.pick(self.region.cities)
            education.append(Entry(self.pick(institutions), self.pick(roles), *dates, place, notes))
            year -= length
        return tuple(education)

    def skills(self) -> dict[str, tuple[str, ...]]:
        least = 5 if self.full else 3
        groups = {
            "trade_skills": self.some(self.trade.skills, least, 7),
            "tools": self.some(self.trade.tools, least - 2, 5),
            "soft_skills": self.some(self.content.soft_skills, 2, 3) if self.random.random() < 0.4 else (),
        }
        return {self.pick(self.content.words[key]): group for key, group in groups.items() if group}

    def languages(self) -> dict[str, str]:
        others = self.random.sample(_SPOKEN, self.random.randint(1 if self.language == "en" else 0, 2))
        codes = dict.fromkeys([self.language, "en", *others])
        spoken = [str(Locale(self.language).languages[code]).capitalize() for code in codes]
        native, *levels = self.content.levels
        return {name: self.pick(levels if index else [native]) for index, name in enumerate(spoken)}

    def certifications(self, began: Date) -> tuple[Certification, ...]:
        return tuple(
            Certification(name, self.date_after(began), self.pick(self.content.issuers))
            for name in self.some(self.trade.certifications, 2 if self.full else 1, 3)
        )

    def date_after(self, began: Date) -> Date:
        return began.plus(self.random.randint(0, began.months_until(TODAY)))

    def volunteering(self, began: Date) -> Entry:
        organisation, role = map(self.fill, self.random.choice(self.content.volunteering))
        start = self.date_after(began).plus(-20)
        return Entry(organisation, role, start, start.plus(self.random.randint(13, 20)))

    def referee(self, job: Entry) -> Referee:
        name = self.name(self.female)
        title, phone = self.fill(self.trade.titles[-1]), self.pick(self.region.phones)
        return Referee(name.written, title, job.organisation, self.email(name), phone)


def _plain(name: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", name.casefold().replace("ø", "o")))
