"""The shapes that job sites export: LinkedIn, Europass and hh.ru."""

from dataclasses import replace

from extraction.samples.content import content
from extraction.samples.dates import write_birthday, write_duration
from extraction.samples.design import Design
from extraction.samples.layouts.freehand import rail
from extraction.samples.layouts.sections import Sections
from extraction.samples.person import TODAY, Entry, Person
from extraction.samples.plan import Block, Chips, Inline, Part, Plan, Text, Theme, text


def _site(person: Person, design: Design, form: str, theme: Theme) -> tuple[Sections, dict[str, str]]:
    """A site overrides the author's habits, and has no place for some sections."""
    words = content(person.language).forms[form]
    design = replace(
        design,
        theme=theme,
        words=design.words | words,
        date_format=words["date_format"],
        range=words["range"],
        open_range=words["open_range"],
        education_dates="last year" if form == "hh" else "months" if design.summary else "years",
        name="plain",
        oldest_first=False,
        styled=True,
    )
    return Sections(design.shown(person), design), design.words


def linkedin(person: Person, design: Design) -> tuple[Plan, Person]:
    theme = Theme(size=10.5, accent="#293e49", margin=30, page=(612, 792), side_fill="dark", gutter=44)
    person = replace(person, skills={"": tuple(person.skill_names[:3])})
    write, words = _site(person, replace(design, grouped=True), "linkedin", theme)
    person = write.person

    lists = {
        "contact": [f"{person.phone} ({words['mobile']})", person.email]
        + ([f"www.{person.link} (LinkedIn)"] if person.link else []),
        "skills": person.skill_names,
        "languages": [f"{name} ({level})" for name, level in person.languages.items()],
        "certifications": [certification.name for certification in person.certifications],
    }
    side: list[Block] = []
    for key, items in lists.items():
        if items:
            side += [text(words[key], size=1.25, space=1.8), *(text(item, space=0.35) for item in items)]

    main: list[Block] = [text(person.name, size=2.5)]
    if person.jobs:
        main.append(text(f"{person.headline} {words['at']} {person.jobs[0].organisation}", size=1.15))
    main.append(text(person.location, size=1.15, tone="muted"))
    main += [text(words["summary"], size=1.5, space=1.8), text(person.summary, size=1.1, space=0.6)]
    main.append(text(words["jobs"], size=1.5, space=1.8))
    for group in write.groups("jobs"):
        main += _linkedin_employer(write, group)
    main.append(text(words["education"], size=1.5, space=1.8))
    for degree in person.education:
        main += [
            text(degree.organisation, size=1.15, space=1),
            text(f"{degree.role} · ({write.period(degree)})"),
        ]
    return Plan(person.language, theme, [Part(main, side)], footer=words["page"]), person


def _linkedin_employer(write: Sections, jobs: list[Entry]) -> list[Block]:
    language, several = write.person.language, len(jobs) > 1
    lines: list[Block] = [text(jobs[0].organisation, size=1.15, space=1.4)]
    if several:
        lines.append(text(write_duration(jobs[-1].start, jobs[0].end, language)))
    for job in jobs:
        lines += [
            text(job.role or "", size=1.1, space=0.8 if several else 0),
            text(f"{write.period(job)} ({write_duration(job.start, job.end, language)})"),
            text(job.place, tone="muted"),
            *write.details(job),
        ]
    return lines


def europass(person: Person, design: Design) -> tuple[Plan, Person]:
    """The older edition has captions in a rail; the newer runs each entry into one line."""
    theme = Theme(size=9.5, accent="#0e4194", margin=42)
    railed = design.capitals
    design = replace(design, heading="rule", capitals=True, personal=True, contact="captioned", bullet="•")
    write, words = _site(person, replace(design, skills="separated", separator=" | "), "europass", theme)
    person = write.person

    def row(caption: str, lines: list[Block]) -> list[Block]:
        label = Text([Inline(caption, tone="accent")], align="right" if railed else "left")
        return [rail([label], lines)] if railed else [replace(label, space=0.8), *lines]

    main: list[Block] = [text("europass", size=1.6, bold=True, tone="accent")]
    main += row(words["contact"].upper(), [text(person.name, size=1.5), *write.contact_lines()])
    for key in ("jobs", "education"):
        main.append(write.heading(key))
        for entry in getattr(person, key):
            role, details = entry.role or "", write.details(entry)
            if railed:
                where = text(f"{entry.organisation}, {entry.place}")
                main += row(write.period(entry), [text(role, size=1.15, tone="accent"), where, *details])
            else:
                line = Text([Inline(role, bold=True), Inline(f" – {entry.organisation}")])
                main += row(f"{write.period(entry)} {entry.place}", [line, *details])
    if person.languages:
        (native, _), *others = person.languages.items()
        main += [write.heading("languages"), *row(words["mother_tongue"], [text(native, bold=True)])]
        main += row(words["other_languages"], [text(f"{name} – {level}") for name, level in others])
    main += write.sections(["skills", "certifications", "volunteering", "hobbies"])
    footer = f"europass  |  {words['page']}"
    return Plan(person.language, theme, [Part(main)], f"{words['title']}  {person.name}", footer), person


def hh(person: Person, design: Design) -> tuple[Plan, Person]:
    theme = Theme(size=9.0, accent="#8a8a8a", margin=42)
    write, words = _site(person, replace(design, bullet="-"), "hh", theme)
    person, language = write.person, write.person.language

    def heading(title: str) -> Text:
        return Text([Inline(title, tone="accent")], size=1.25, space=2.0, decoration="rule")

    def row(caption: str, lines: list[Block]) -> Block:
        return rail([text(caption, size=0.9, tone="muted")], lines, space=1.2)

    last_birthday = person.born.plus(person.born.months_until(TODAY) // 12 * 12 - 1)
    about = words["female" if person.female else "male"].format(
        age=write_duration(person.born, last_birthday, language),
        born=write_birthday(person.born, language),
    )
    total = write_duration(person.jobs[-1].start, person.jobs[0].end, language) if person.jobs else ""
    main: list[Block] = [
        text(person.name, size=2.6, bold=True),
        text(about),
        text(f"{person.phone} — {words['preferred']}", space=1),
        text(person.email),
        text(words["lives"].format(person.location), space=1),
        text(words["moves"]),
        heading(words["wanted"]),
        text(person.headline, size=1.3, bold=True, space=0.5),
        text(words["schedule"]),
        heading(f"{words['jobs']} — {total}"),
    ]
    for job in person.jobs:
        when = (write.period(job), write_duration(job.start, job.end, language))
        what = [
            text(job.organisation, size=1.3, bold=True),
            text(job.place, tone="muted"),
            text(job.role or "", size=1.3, space=0.6),
            *write.details(job),
        ]
        main.append(rail([text(line, size=0.9, tone="muted") for line in when], [*what], space=1.2))
    main += [heading(words["education"]), text(words["level"], size=1.2, space=0.5)]
    for degree in person.education:
        school = text(degree.organisation, size=1.3, bold=True)
        main.append(row(write.period(degree), [school, text(degree.role or "")]))
    if person.certifications:
        main.append(heading(words["certifications"]))
        main += [row(str(item.date.year), [text(item.name, size=1.2)]) for item in person.certifications]
    main.append(heading(words["skills"]))
    if person.languages:
        main.append(row(words["languages"], [text(f"{a} — {b}") for a, b in person.languages.items()]))
    main.append(row(words["skills"], [Chips(person.skill_names, space=0)]))
    main += [heading(words["more"]), row(words["summary"], [text(person.summary)])]
    return Plan(language, theme, [Part(main)], footer=f"{person.name} • {words['updated']}"), person
