"""The two papers that Japanese employers ask for: the 履歴書 form and the 職務経歴書 career history."""

from dataclasses import replace
from typing import Literal

from extraction.samples.content import content
from extraction.samples.dates import era_year, write_birthday, write_date
from extraction.samples.design import Design
from extraction.samples.layouts.sections import Sections
from extraction.samples.person import TODAY, Date, Person
from extraction.samples.plan import Block, Part, Plan, Table, Text, text

Row = list[list[Block]]


def _aligned(words: str, align: Literal["left", "center", "right"], size: float = 1.0) -> Text:
    return replace(text(words, size=size), align=align)


def rirekisho(person: Person, design: Design) -> tuple[Plan, Person]:
    """Each start and each end is a row of its own, oldest first. There are no titles and no skills."""
    words = content(person.language).forms["rirekisho"]
    jobs = person.jobs[::-1]
    spells = [
        job for index, job in enumerate(jobs) if not index or job.organisation != jobs[index - 1].organisation
    ]
    ends = {job.organisation: job.end for job in jobs}
    person = replace(
        person,
        jobs=tuple(replace(job, role=None, end=ends[job.organisation]) for job in spells),
        education=person.education[::-1],
        skills={},
        languages={},
    )

    def row(date: Date | None, line: Text) -> Row:
        if date is None:
            return [[], [], [line]]
        year = era_year(date) if design.capitals else str(date.year)
        return [[_aligned(year, "center")], [_aligned(str(date.month), "center")], [line]]

    def dated(title: str, rows: list[Row]) -> Table:
        head: Row = [[_aligned(caption, "center")] for caption in (words["year"], words["month"], title)]
        return Table([head, *rows], (0.14, 0.07, 0.79), space=1.2, grid=True)

    history = [row(None, _aligned(words["education"], "center"))]
    for degree in person.education:
        for date, event in ((degree.start, "entered"), (degree.end, "graduated")):
            history.append(row(date, text(f"{degree.organisation} {degree.role} {words[event]}")))
    history.append(row(None, _aligned(words["jobs"], "center")))
    for job in person.jobs:
        left = words["left" if design.summary else "left_briefly"].format(job.organisation)
        history += [
            row(job.start, text(f"{job.organisation} {words['joined']}")),
            row(job.end, text(left if job.end else words["present"])),
        ]
    history.append(row(None, _aligned(words["end"], "right")))

    details = {
        "furigana": text(person.furigana, size=0.85),
        "name": text(person.name, size=1.9),
        "born": text(write_birthday(person.born, person.language) + words["born_suffix"]),
        "address": text(person.location + person.street),
        "phone": text(person.phone),
        "email": text(person.email),
    }
    licences = [row(item.date, text(f"{item.name} {words['obtained']}")) for item in person.certifications]
    notes: list[Row] = [
        [[text(line)]] for line in (words["motive"], person.summary, words["wishes"], words["wish"])
    ]
    main: list[Block] = [
        text(words["title"], size=2.0, bold=True),
        _aligned(words["as_of"].format(write_date(TODAY, "yyyy年M月", person.language)), "right"),
        Table([[[text(words[key])], [line]] for key, line in details.items()], (0.21, 0.79), 0.5, grid=True),
        dated(words["history"], history),
        dated(words["certifications"], licences or [row(None, text(words["none"]))]),
        Table(notes, (1.0,), space=1.2, grid=True),
    ]
    return Plan(person.language, replace(design.theme, accent="#000000"), [Part(main)]), person


def shokumu_keirekisho(person: Person, design: Design) -> tuple[Plan, Person]:
    """A ruled box for each employer. Schooling is left to the 履歴書."""
    words = content(person.language).forms["shokumu-keirekisho"]
    design = replace(
        design,
        words=design.words | words,
        date_format="era" if design.date_format == "era" else "yyyy年M月",
        range="{}～{}",
        open_range=words["open_range"],
        heading="bold",
        name="plain",
        summary=True,
        bullet="・",
        skills="bullets",
        certifications=words["certification"],
    )
    write = Sections(replace(design.shown(person), education=()), design)
    person = write.person
    main: list[Block] = [
        _aligned(words["title"], "center", size=1.8),
        _aligned(words["as_of"].format(write_date(TODAY, design.date_format, person.language)), "right"),
        *(_aligned(line, "right") for line in (f"{words['name']} {person.name}", person.phone, person.email)),
        *write.sections(["summary"]),
        write.heading("jobs"),
    ]
    for job in person.jobs:
        size = words["size"].format(len(job.organisation) * 30, len(job.organisation) * 45)
        rows: list[Row] = [
            [[text(f"{write.period(job)}\u3000{job.organisation}", bold=True)]],
            [[text(size, size=0.9)]],
            [[text(words["role"].format(job.role)), text(words["duties"]), *write.details(job)]],
        ]
        main.append(Table(rows, (1.0,), space=0.8, grid=True))
    main += [*write.sections(["skills", "certifications", "languages"]), _aligned(words["end"], "right")]
    return Plan(person.language, design.theme, [Part(main)], footer="{page} / {pages}"), person
