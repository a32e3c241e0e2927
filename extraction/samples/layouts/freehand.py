"""Layouts that people make themselves, or pick from a word processor or a resume-builder site."""

from dataclasses import replace

from extraction.samples.design import Design
from extraction.samples.layouts.sections import Sections
from extraction.samples.person import Person
from extraction.samples.plan import Block, Part, Plan, Table, Text, text

_ENTRIES = ("jobs", "education", "volunteering")
_LISTS = ("skills", "languages", "certifications", "hobbies")


def classic(person: Person, design: Design) -> tuple[Plan, Person]:
    write = Sections(design.shown(person), design)
    return write.plan(Part(write.sections(design.order), top=write.header())), write.person


def unstyled(person: Person, design: Design) -> tuple[Plan, Person]:
    """One size and one weight throughout."""
    design = replace(
        design,
        theme=replace(design.theme, dark_top=False),
        styled=False,
        heading="capitals" if design.capitals else "colon",
        name="plain" if design.name == "tracked" else design.name,
        contact="stack" if design.contact == "split" else design.contact,
        skills="commas" if design.skills in ("chips", "grid") else design.skills,
    )
    return classic(person, design)


def sidebar_left(person: Person, design: Design) -> tuple[Plan, Person]:
    return _sidebar(person, replace(design, theme=replace(design.theme, side_left=True)))


def sidebar_right(person: Person, design: Design) -> tuple[Plan, Person]:
    return _sidebar(person, replace(design, theme=replace(design.theme, side_left=False)))


def _sidebar(person: Person, design: Design) -> tuple[Plan, Person]:
    write = Sections(design.shown(person), replace(design, centred=False))
    narrow = replace(write, narrow=True)
    aside = (*_LISTS, "education") if design.contact in ("stack", "above") else _LISTS
    side = narrow.sections(["contact", *(key for key in design.order if key in aside)])
    main = write.sections(key for key in design.order if key not in aside)
    if design.theme.dark_top and design.theme.side_fill != "dark":
        part = Part(main, side, top=write.name())
    elif design.centred:
        part = Part(main, [*narrow.name(), *side])
    else:
        part = Part([*write.name(), *main], side)
    return write.plan(part), write.person


def builder(person: Person, design: Design) -> tuple[Plan, Person]:
    """A header over two columns of like width, with skill chips."""
    design = replace(
        design,
        theme=replace(design.theme, side_left=False, side_width=0.38, side_fill="", side_first=False),
        jobs=design.jobs if ">" not in design.jobs else "role / organisation / dates place",
        skills="chips",
    )
    write = Sections(design.shown(person), design)
    aside = (*_LISTS, "education", "awards")
    side = replace(write, narrow=True).sections(key for key in design.order if key in aside)
    main = write.sections(key for key in design.order if key not in aside)
    return write.plan(Part(main, side, top=write.header())), write.person


def date_rail(person: Person, design: Design) -> tuple[Plan, Person]:
    write = Sections(design.shown(person), design)
    main: list[Block] = []
    for key in design.order:
        if key in _ENTRIES and getattr(person, key):
            main += [write.heading(key), *railed_entries(write, key)]
        else:
            main += write.sections([key])
    return write.plan(Part(main, top=write.header())), write.person


def railed_entries(write: Sections, key: str) -> list[Block]:
    """Entries with their dates in a rail on the left."""
    role_first = write.design.jobs.index("role") < write.design.jobs.index("organisation")
    fields = ["role", "organisation place"] if role_first else ["organisation place", "role"]
    arrangement = (" / " if "/" in write.design.jobs else " ").join(fields)
    return [
        rail([text(write.period(entry), size=0.95)], [*write.entry(entry, arrangement, key, space=0)])
        for entry in getattr(write.person, key)
    ]


def rail(left: list[Block], right: list[Block], space: float = 0.8) -> Table:
    return Table([[left, right]], (0.25, 0.75), space=space)


def heading_rail(person: Person, design: Design) -> tuple[Plan, Person]:
    design = replace(design, heading="bold" if design.heading == "bold" else "rule")
    write = Sections(design.shown(person), design)
    main: list[Block] = []
    for key in design.order:
        if body := write.body(key):
            heading = replace(write.heading(key), space=0, decoration="", size=1.0)
            main.append(rail([heading], [replace(body[0], space=0), *body[1:]], space=1.5))
    return write.plan(Part(main, top=write.header())), write.person


def table(person: Person, design: Design) -> tuple[Plan, Person]:
    """A form: personal details, jobs and degrees each in a ruled table."""
    design = replace(design, title=True, personal=True)
    write = Sections(design.shown(person), design)
    details = {"name": write.person.name} | {key: run.text for key, run in write.contacts().items()}
    rows: list[list[list[Block]]] = [
        [[text(design.words[key], bold=True)], [text(value)]] for key, value in details.items()
    ]
    title = replace(text(design.words["title"].upper(), size=1.6, bold=True), align="center")
    main: list[Block] = [title, Table(rows, (0.3, 0.7), space=1.0, grid=True)]
    for key in design.order:
        if key in ("jobs", "education") and getattr(person, key):
            main += [write.heading(key), _entry_table(write, key)]
        else:
            main += write.sections([key])
    return write.plan(Part(main)), write.person


def _entry_table(write: Sections, key: str) -> Table:
    arrangement = write.design.jobs if key == "jobs" else write.design.education
    columns = sorted(("dates", "organisation", "role"), key=arrangement.index)
    prefix = "job" if key == "jobs" else "education"
    rows: list[list[list[Block]]] = [
        [[text(write.design.words[f"{prefix}_{c}"], bold=True)] for c in columns]
    ]
    for entry in getattr(write.person, key):
        details: list[Text] = write.details(entry) if write.design.summary else []
        cells: dict[str, list[Block]] = {
            "dates": [text(write.period(entry))],
            "organisation": [text(entry.organisation)],
            "role": [text(entry.role or "", bold=bool(details)), *details],
        }
        rows.append([cells[column] for column in columns])
    widths = {"dates": 0.24, "organisation": 0.31, "role": 0.45}
    return Table(rows, tuple(widths[column] for column in columns), space=0.6, grid=True)
