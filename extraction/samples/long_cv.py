"""An academic's CV of any length, in which every section grows with the pages."""

from collections.abc import Iterator
from html import escape
from io import BytesIO
from random import Random

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Paragraph, SimpleDocTemplate, Table

from extraction.samples.invent import invent
from extraction.samples.person import Entry, Person

_BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14, spaceAfter=3, bulletIndent=4)
_ITEM = ParagraphStyle("item", _BODY, leftIndent=18)
_HEADING = ParagraphStyle("heading", _BODY, fontName="Times-Bold", fontSize=14, spaceBefore=14, spaceAfter=8)
_NAME = ParagraphStyle("name", _HEADING, fontSize=22, leading=26)


def _entry(entry: Entry) -> Iterator[Flowable]:
    role = Paragraph(f"<b>{escape(entry.role or '')}</b>", _BODY)
    dates = Paragraph(f"{entry.start} – {entry.end or 'Present'}", _BODY)
    yield Table(
        [[role, dates]],
        (330, 110),
        style=[("LEFTPADDING", (0, 0), (-1, -1), 0)],
        hAlign="LEFT",
        spaceBefore=8,
    )
    yield Paragraph(f"<i>{escape(entry.organisation)}, {escape(entry.place)}</i>", _BODY)
    yield from (Paragraph(escape(detail), _ITEM, bulletText="•") for detail in entry.details)


def _publication(random: Random, people: list[Person], words: list[str]) -> str:
    authors = ", ".join(random.choice(people).name for _ in range(random.randint(2, 4)))
    title, journal = (" ".join(random.sample(words, count)) for count in (random.randint(6, 12), 2))
    page = random.randint(1, 900)
    source = f"<i>Journal of {journal.title()}</i>, {random.randint(1, 80)}, {page}–{page + 14}."
    return f"{escape(authors)} ({random.randint(1995, 2026)}). {title.capitalize()}. {source}"


def long_cv(pages: int, seed: int = 0) -> bytes:
    """A PDF of this many full pages: half of them appointments, and most of the rest publications."""
    random = Random(seed)
    people = [invent(seed + index) for index in range(4 * pages)]
    person, jobs = people[0], [job for each in people for job in each.jobs if job.details]
    degrees = [degree for each in people for degree in each.education]
    awards = [award for each in people for award in each.awards]
    words = sorted({word for job in jobs for text in job.details for word in text.split() if word.isalpha()})
    story: list[Flowable] = [
        Paragraph(escape(person.name), _NAME),
        Paragraph(escape(f"{person.location} | {person.email} | {person.phone}"), _BODY),
    ]
    for heading, entries in ("Education", degrees[: pages // 2]), ("Experience", jobs[: round(3.4 * pages)]):
        story += [Paragraph(heading, _HEADING), *(part for entry in entries for part in _entry(entry))]
    lists = {
        "Awards": list(map(escape, random.choices(awards, k=pages))) if awards else [],
        "Skills": [escape(", ".join(each.skill_names)) for each in people[: pages // 4]],
        "Publications": [_publication(random, people, words) for _ in range(25 * pages)],
    }
    for heading, items in lists.items():
        story += [Paragraph(heading, _HEADING), *(Paragraph(item, _ITEM, bulletText="•") for item in items)]

    def number_page(canvas: Canvas, template: BaseDocTemplate) -> None:
        canvas.drawCentredString(297, 36, f"Page {template.page}")

    class Template(SimpleDocTemplate):
        def afterPage(self) -> None:
            if self.page == pages:
                story.clear()

    output = BytesIO()
    Template(output, invariant=True).build(story, number_page, number_page)
    return output.getvalue()
