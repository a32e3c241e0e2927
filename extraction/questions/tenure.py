"""Questions about time, computed from the dates of jobs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from extraction.claims import EntryType, Topic
from extraction.dates import PRESENT, find_dates, find_periods
from extraction.questions.answers import Answer, BadQuestion, Finding, Quote
from extraction.questions.matching.statements import answer_requirement, candidates, quote_of
from extraction.questions.matching.words import either, has_phrase, listed, phrases, stems, without
from extraction.questions.passages import Passage
from extraction.questions.requirement import Requirement
from extraction.questions.resume import DatedEntry, Resume
from extraction.vocabulary import fold

RECENT = 12  # months before the resume was received
_NO_MAXIMUM = "There is no maximum of years, since it would stand in for age. Ask for at least some years."
_NO_JOBS = "No dated jobs were read from the resume."


@dataclass(frozen=True, slots=True)
class YearsQuestion:
    text: str
    months: int
    jobs: Requirement | None = None  # None counts every job
    by_title: bool = False  # a job whose description alone matches needs a look


@dataclass(frozen=True, slots=True)
class SinceQuestion:
    text: str
    since: str | None = None  # "2024" or "2024-06"
    months_ago: int = 0  # before the resume was received, where there is no `since`


class Months(NamedTuple):
    """Since the year 0, half-open."""

    start: int
    end: int


def lengths_in(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each "five years" or "3-5 yrs" of folded text, in months. A range counts by its lower end."""
    number = rf"(?<![\d.])(\d\d?(?:[.,]5)?|{either('numbers')})(?: \(\d\d?\))?(?: ?(?:-|–|to) ?\d\d?)?"
    for match in re.finditer(
        rf"{number} ?(?:\+|or more|plus)?[ -]?(?:({either('years')})|{either('months')})", text
    ):
        count = (
            float(match[1].replace(",", "."))
            if match[1][0].isdigit()
            else phrases("numbers").index(match[1]) + 1
        )
        # "Taught 5-year-olds", "a four-year degree" and "a 3-year plan" give no length of service.
        if not re.match(r"[ -]olds?\b", text[match.end() :]) and not re.search(r"-(year|month)$", match[0]):
            yield match, round(count * (12 if match[2] else 1))


def read_time_question(text: str) -> tuple[YearsQuestion | SinceQuestion, str] | None:
    """The question and the words for its jobs, or None when it is not about time."""
    folded = fold(text)
    match, months = next(lengths_in(folded), (None, 0))
    rest = folded[: match.start()] + " " + folded[match.end() :] if match else folded
    if has_phrase(rest, "employed"):
        dates = [each for each in find_dates(rest) if each.value != PRESENT]
        left = rest[: dates[0].span.start] + rest[dates[0].span.end :] if dates else rest
        if set(stems(without(left, "employed", "now", "recently", "since", "last", "years"))) <= _light():
            if dates and has_phrase(rest, "since"):
                return SinceQuestion(text, since=dates[0].value), ""
            if has_phrase(rest, "last", "recently"):
                return SinceQuestion(text, months_ago=months or RECENT), ""
            if has_phrase(rest, "now") and not match:
                return SinceQuestion(text), ""
    if not match or re.search(rf"{either('last')} $", folded[: match.start()]):
        return None
    if re.search(rf"{either('at_most')} $", without(folded[: match.start()], "not_fewer")) or re.match(
        r" or (less|fewer)", folded[match.end() :]
    ):
        raise BadQuestion(_NO_MAXIMUM)
    source = text if len(text) == len(folded) else folded  # capitals tell Go from go
    about = without(
        f"{source[: match.start()]} {source[match.end() :].lstrip(chr(39) + '’')}", "at_least", "any_job"
    )
    return YearsQuestion(text, months, by_title=has_phrase(about, "as_title")), " ".join(about.split())


def _light() -> set[str]:
    return {root for word in listed("light") for root in stems(word)}


def _bounds(value: str, received: date) -> tuple[int, int]:
    """The first and the last month that a date may mean."""
    year, _, month = (f"{received:%Y-%m}" if value == PRESENT else value).partition("-")
    return int(year) * 12 + int(month or 1) - 1, int(year) * 12 + int(month or 12) - 1


def _stretches(job: DatedEntry, received: date) -> tuple[Months, Months] | None:
    """The least and the most that a job can have lasted. Both months count: June to August is three."""
    if not (job.start and job.end):
        return None
    (earliest, latest), (first_end, last_end) = _bounds(job.start, received), _bounds(job.end, received)
    now = _bounds(PRESENT, received)[0]
    if last_end < earliest:
        return None
    return Months(min(latest, last_end), min(max(first_end, latest), last_end, now) + 1), Months(
        earliest, min(last_end, now) + 1
    )


def covered(stretches: Iterable[Months]) -> int:
    """Overlaps count once."""
    months = until = 0
    for start, end in sorted(stretches):
        months += max(end - max(start, until), 0)
        until = max(until, end)
    return months


def in_words(least: int, most: int) -> str:
    if least != most:
        return f"between {in_words(least, least)} and {in_words(most, most)}"
    counts = zip(divmod(least, 12), ("year", "month"), strict=True)
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts if count) or "no time"


def _jobs(resume: Resume) -> list[DatedEntry]:
    """With a doubtful one for each range of dates among the jobs that no entry was read from."""
    jobs = [entry for entry in resume.entries if entry.type is EntryType.JOB]
    known = {(entry.start, entry.end) for entry in resume.entries}
    for number, (passage, text) in enumerate(zip(resume.passages, resume.texts, strict=True)):
        if passage.topic in (Topic.JOBS, None) and re.search(r"(?:19|20|[/'’])\d\d", text):
            for period in find_periods(text):
                if period.last and (dates := (period.first.value, period.last.value)) not in known:
                    known.add(dates)
                    title = " ".join(resume.texts[max(number - 1, 0) : number + 2])
                    jobs.append(
                        DatedEntry("", EntryType.JOB, passage.span, passage.quote, title, "", *dates, True)
                    )
    return jobs


def _quote(job: DatedEntry, *notes: str) -> Quote:
    doubt = "" if not job.unstable else "a date is unstable" if job.key else "not read as a job"
    return Quote(job.span, job.quote, job.key or None, "; ".join(filter(None, (*notes, doubt))))


def _matching(question: YearsQuestion, jobs: list[DatedEntry], resume: Resume) -> dict[DatedEntry, bool]:
    """The jobs that may match, and whether each surely does."""
    if question.jobs is None:
        return dict.fromkeys(jobs, True)
    heads = [
        Passage(job.span, job.title if question.by_title else f"{job.title}; {job.employer}") for job in jobs
    ]
    titles = Resume(tuple(heads), (), resume.received)
    parts: list[dict[DatedEntry, bool]] = []
    for readings in question.jobs.parts:
        described = candidates(question.jobs, readings, resume)
        stating = {resume.passages[each.passage].entry for each in described if each.finding is Finding.FOUND}
        related = {
            resume.passages[each.passage].entry for each in described if each.finding is Finding.NEEDS_A_LOOK
        }
        part = {job: False for job in jobs if job.key in related or not job.title}
        part |= {job: not question.by_title for job in jobs if job.key in stating}
        for each in candidates(question.jobs, readings, titles):
            if each.finding is not Finding.NOT_FOUND:
                job = jobs[each.passage]
                part[job] = part.get(job, False) or each.finding is Finding.FOUND
        parts.append(part)
    return {job: all(part[job] for part in parts) for job in jobs if all(job in part for part in parts)}


def answer_years(question: YearsQuestion, resume: Resume) -> Answer:
    jobs = _jobs(resume)
    matching = _matching(question, jobs, resume)
    stretches = {job: own for job in matching if (own := _stretches(job, resume.received))}
    sure = {job: own for job, own in stretches.items() if matching[job] and not job.unstable}
    least, most = (covered(own[edge] for own in sure.values()) for edge in (0, 1))
    lengths = {job: in_words(*(max(end - start, 0) for start, end in own)) for job, own in stretches.items()}
    quotes = tuple(
        _quote(job, lengths.get(job, "its dates give no length"), "" if matching[job] else "may not match")
        for job in sorted(matching, key=lambda job: job not in sure)
    )
    counted = f"{in_words(least, most).capitalize()} in {len(sure)} job{'s' * (len(sure) != 1)}."
    if sure and least >= question.months:
        return Answer(Finding.FOUND, quotes[: len(sure)], counted)
    if most >= question.months and sure:
        doubt = "The dates give years without months."
    elif len(stretches) < len(matching):
        doubt = "A job's dates give no length."
    elif any(job.unstable for job in matching):
        doubt = "A job's dates are in doubt."
    elif stretches and covered(own[1] for own in stretches.values()) >= question.months:
        doubt = "Other jobs may count too."
    elif claims := tuple(_claims(question, resume)):
        quotes, doubt = (*claims[:1], *quotes), "The resume claims more than its dated jobs show."
    elif not jobs:
        return Answer(Finding.NEEDS_A_LOOK, note=_NO_JOBS)
    else:
        return Answer(Finding.NOT_FOUND, quotes[: len(sure)], counted if sure else "")
    return Answer(Finding.NEEDS_A_LOOK, quotes, f"{counted} {doubt}" if sure else doubt)


def _claims(question: YearsQuestion, resume: Resume) -> Iterator[Quote]:
    """Passages such as "Ten years in payroll"."""
    for number, text in enumerate(resume.texts):
        if any(months >= question.months for _, months in lengths_in(fold(text))):
            alone = Resume(resume.passages[number : number + 1], (), resume.received)
            if question.jobs is None or answer_requirement(question.jobs, alone).quotes:
                yield quote_of(resume, number, note="their own count")


def answer_since(question: SinceQuestion, resume: Resume) -> Answer:
    now = _bounds(PRESENT, resume.received)[0]
    since = _bounds(question.since, resume.received)[0] if question.since else now - question.months_ago
    jobs = _jobs(resume)
    sure, possible = [], []
    for job in jobs:
        first, last = _bounds(job.end or job.start or PRESENT, resume.received)
        begun = not job.start or _bounds(job.start, resume.received)[0] <= now
        if (job.end or job.start) and first >= since and begun and not job.unstable:
            sure.append(_quote(job, f"until {job.end}" if job.end else f"from {job.start}"))
        elif last >= since or not job.end or job.unstable:
            possible.append(_quote(job, f"until {job.end}" if job.end else "no end date"))
    if sure:
        return Answer(Finding.FOUND, tuple(sure))
    if possible or not jobs:
        return Answer(
            Finding.NEEDS_A_LOOK, tuple(possible), "The dates do not settle it." if jobs else _NO_JOBS
        )
    latest = max(jobs, key=lambda job: job.end or "")
    return Answer(
        Finding.NOT_FOUND, (_quote(latest, f"until {latest.end}"),), f"The last job ended in {latest.end}."
    )
