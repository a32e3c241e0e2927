"""Make a resume, and the labels for exactly what it prints."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from random import Random
from typing import Any, NamedTuple

from extraction.samples.content import content
from extraction.samples.design import Design, choose_design
from extraction.samples.invent import invent
from extraction.samples.layouts import exports, freehand, japanese
from extraction.samples.person import Person
from extraction.samples.plan import Plan


@dataclass(frozen=True, slots=True)
class Sample:
    name: str  # of the file
    data: bytes
    labels: dict[str, Any]
    person: Person  # before the layout left anything out


class Layout(NamedTuple):
    lay_out: Callable[[Person, Design], tuple[Plan, Person]]  # gives the plan and what it shows of the person
    label: str
    form: bool = False  # exists only in the languages that have its wording
    flows: bool = False  # survives as plain text


class Producer(NamedTuple):
    # Named, not imported: the web process makes samples too, and must not load PDFium for scans.
    module: str
    function: str
    extension: str


LAYOUTS = {
    "classic": Layout(freehand.classic, "single-column", flows=True),
    "unstyled": Layout(freehand.unstyled, "single-column", flows=True),
    "date-rail": Layout(freehand.date_rail, "single-column", flows=True),
    "heading-rail": Layout(freehand.heading_rail, "single-column"),
    "sidebar-left": Layout(freehand.sidebar_left, "sidebar"),
    "sidebar-right": Layout(freehand.sidebar_right, "sidebar"),
    "builder": Layout(freehand.builder, "two-column"),
    "table": Layout(freehand.table, "table"),
    "linkedin": Layout(exports.linkedin, "sidebar", form=True),
    "europass": Layout(exports.europass, "single-column", form=True),
    "hh": Layout(exports.hh, "single-column", form=True),
    "rirekisho": Layout(japanese.rirekisho, "table", form=True),
    "shokumu-keirekisho": Layout(japanese.shokumu_keirekisho, "table", form=True),
}
PRODUCERS = {
    "reportlab": Producer("pdf", "write_pdf", "pdf"),
    "chromium": Producer("html", "print_html", "pdf"),
    "docx": Producer("docx", "write_docx", "docx"),
    "html": Producer("html", "write_html", "html"),
    "txt": Producer("text", "write_txt", "txt"),
    "markdown": Producer("text", "write_markdown", "md"),
    "scan": Producer("scan", "write_scanned_pdf", "pdf"),
    "png": Producer("scan", "write_png", "png"),
}


def generate(
    seed: int,
    *,
    language: str = "en",
    layout: str | None = None,
    producer: str = "reportlab",
    trade: str | None = None,
) -> Sample:
    """The seed picks whatever is not given. Raises `ValueError` for a choice that doesn't exist."""
    return render(invent(seed, language=language, trade=trade), seed, layout=layout, producer=producer)


def render(
    person: Person,
    seed: int,
    *,
    layout: str | None = None,
    producer: str = "reportlab",
    look: Design | None = None,
) -> Sample:
    """Print a person. With the same seed, an edited person gets the same layout and the same design.

    `look` is a design to use in place of the seed's.
    """
    possible = layouts_for(person.language, producer)
    layout = layout or Random(f"layout {seed}").choice(possible)
    if layout not in possible:
        choices = f"Choose from {', '.join(possible)}."
        raise ValueError(f"There is no layout {layout!r} for {person.language} by {producer}. {choices}")
    plan, shown = LAYOUTS[layout].lay_out(person, look or choose_design(seed, person.language))
    module, function, extension = PRODUCERS[producer]
    data = getattr(import_module(f"extraction.samples.producers.{module}"), function)(plan)
    labels = shown.labels() | {
        "layout": "scan" if module == "scan" else LAYOUTS[layout].label,
        "made_with": f"{producer} {layout}",
    }
    return Sample(f"{seed:04}-{person.language}-{layout}-{producer}.{extension}", data, labels, person)


def layouts_for(language: str, producer: str) -> list[str]:
    if producer not in PRODUCERS:
        raise ValueError(f"There is no producer {producer!r}. Choose from {', '.join(PRODUCERS)}.")
    forms, plain = content(language).forms, PRODUCERS[producer].module == "text"
    return [
        name
        for name, layout in LAYOUTS.items()
        if (name in forms or not layout.form) and (layout.flows or not plain)
    ]
