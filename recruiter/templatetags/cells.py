"""Cells of the grid. A page has hundreds, and as an included template they took a quarter of its time."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString

from recruiter.answering.cells import CellQuote
from recruiter.grid.cells import ShownCell
from recruiter.models import Column, Finding
from recruiter.search.quotes import Excerpt, Quote

register = template.Library()


@register.simple_tag
def table_cells(cells: Iterable[ShownCell], application: int, evidence: str) -> SafeString:
    """`evidence` is the address of the application's side panel."""
    address = escape(evidence)
    return SafeString(
        "".join(
            f'<td><button class="cell {cell.finding} {cell.column.kind}-cell" '
            f'id="cell-{application:d}-{cell.column.pk}" data-column="{escape(cell.column.heading)}" '
            f'data-evidence="{address}?column={cell.column.pk}">{_content(cell)}</button></td>'
            for cell in cells
        )
    )


@register.simple_tag
def cell_content(cell: ShownCell) -> SafeString:
    return SafeString(_content(cell))


@register.simple_tag
def quoted(excerpts: Iterable[tuple[Excerpt, Quote]], family: str = "skill") -> SafeString:
    return SafeString("".join(_marked(excerpt, quote, family) for excerpt, quote in excerpts))


def _content(cell: ShownCell) -> str:
    if cell.override:
        return f'<span class="decided">{escape(cell.decided)}</span> ' + "".join(
            map(_passage, cell.quotes[:1])
        )
    if not cell.column.in_plain_words:
        marked = [_marked(quote.excerpt(22, 24), quote, cell.family) for quote in cell.quotes[:2]]
        return "".join(marked) or f"<i>{escape(cell.remark)}</i>"
    if cell.finding in (Finding.ABSENT, Finding.UNREAD):
        return f"<i>{escape(cell.remark)}</i>"
    doubt = "<em>Needs a look.</em> " if cell.finding is Finding.LOOK else ""
    remark = f'<span class="remark">{doubt}{escape(cell.remark)}</span> ' if doubt or cell.remark else ""
    if cell.column.kind != Column.Kind.TIME:
        return "".join(map(_passage, cell.quotes[:1])) + remark
    jobs = " · ".join(quote.text for quote in cell.quotes)
    return f'{remark}<span class="place jobs" dir="auto">{escape(jobs)}</span>'


def _passage(quote: CellQuote) -> str:
    return (
        f'<span class="quote passage" dir="auto"><q>{escape(quote.text)}</q></span> '
        f'<span class="place">{escape(quote.place)}</span> '
    )


def _marked(excerpt: Excerpt, quote: Quote | CellQuote, family: str) -> str:
    before, words, after = map(escape, excerpt)
    classes = f"{family} unstable" if quote.doubt else family
    doubt = f"<em>Needs a look: {escape(quote.doubt)}</em> · " if quote.doubt else ""
    return (
        f'<span class="quote" dir="auto">{before}<mark class="{classes}">{words}</mark>{after}</span> '
        f'<span class="place">{doubt}{escape(quote.place)}</span> '
    )
