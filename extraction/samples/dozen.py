"""A dozen one-page resumes for an empty installation."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.samples.design import choose_design
from extraction.samples.generate import LAYOUTS, Sample, render
from extraction.samples.invent import invent
from extraction.samples.plan import Theme
from extraction.samples.producers.pdf import count_pages

_RIGHT = "role > dates / organisation place"
_EMPLOYER_FIRST = "organisation > place / role > dates"
_STACKED = "role / organisation / dates place"
_DOZEN = (
    ("nurse", "sidebar-left", _RIGHT, Theme(accent="#0f5e5a", side_fill="light")),
    ("programmer", "builder", _STACKED, Theme(accent="#1d5fa8")),
    ("accountant", "classic", _EMPLOYER_FIRST, Theme(font="serif")),
    ("chef", "sidebar-right", _RIGHT, Theme(accent="#7a2438", side_fill="light", dark_top=True)),
    ("teacher", "date-rail", _STACKED, Theme(font="serif", accent="#2f5d34")),
    ("analyst", "sidebar-left", _RIGHT, Theme(side_fill="dark")),
    ("driver", "classic", _RIGHT, Theme(accent="#2b2f36", dark_top=True)),
    ("marketer", "builder", _STACKED, Theme(accent="#4b3a78", dark_top=True)),
    ("electrician", "heading-rail", _RIGHT, Theme(accent="#8a4a12")),
    ("recruiter", "sidebar-right", _EMPLOYER_FIRST, Theme(font="serif", side_fill="light")),
    ("engineer", "classic", _RIGHT, Theme(accent="#1d5fa8")),
    ("retailer", "sidebar-left", _STACKED, Theme(accent="#2b2f36", side_fill="dark")),
)
_FIRST_SEED = 100


def sample_resumes() -> Iterator[tuple[str, bytes]]:
    """File names and PDFs."""
    return ((sample.name, sample.data) for sample in dozen())


def dozen() -> Iterator[Sample]:
    for seed, (trade, layout, arrangement, theme) in enumerate(_DOZEN, _FIRST_SEED):
        person = replace(invent(seed, trade=trade, full=True), referees=(), projects={}, awards=())
        if LAYOUTS[layout].label == "single-column":
            person = replace(person, hobbies=())
        person = replace(person, email=person.email.replace("@mail.", "@"))  # so that it fits a sidebar
        design = choose_design(seed, "en")
        design = replace(
            design,
            order=("summary", "jobs", "education", "skills", "certifications", "languages", "hobbies"),
            jobs=arrangement,
            education=arrangement,
            separator=" · ",
            emphasis="italic" if theme.font == "serif" else "accent",
            date_format="MMM yyyy",
            range="{} – {}",
            open_range="{} – Present",
            education_dates="years",
            heading="rule",
            capitals=True,
            name="plain",
            contact="line",
            skills="chips" if theme.side_fill == "dark" else "bullets" if theme.side_fill else "captioned",
            languages="{} – {}",
            certifications="{name} ({year})",
            bullet="•",
            centred=layout == "classic" and theme.font == "serif",
            oldest_first=False,
            headline=True,
            summary=True,
            title=False,
            personal=False,
            running=False,
            letter=False,
        )
        leading = 1.25 if LAYOUTS[layout].label == "single-column" else 1.45
        # The largest type that keeps to one page also fills it.
        for size in range(42, 33, -1):
            design = replace(
                design, theme=replace(theme, size=size / 4, margin=40, leading=leading, side_width=0.33)
            )
            if count_pages(LAYOUTS[layout].lay_out(person, design)[0]) == 1:
                break
        yield replace(render(person, seed, layout=layout, look=design), name=f"{person.name} CV.pdf")
