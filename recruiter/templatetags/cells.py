"""Cells of the grid. A page has hundreds, and as an included template they took a quarter of its time."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString

from recruiter.grid.cells import Cell
from recruiter.search.quotes import Excerpt, Quote

register = template.Library()


@register.simple_tag
def table_cells(cells: Iterable[Cell], application: int, evidence: str) -> SafeString:
    """`evidence` is the address of the application's side panel."""
    return SafeString("".join(_cell(cell, application, evidence) for cell in cells))


@register.simple_tag
def quoted(excerpts: Iterable[tuple[Excerpt, Quote]], family: str = "skill") -> SafeString:
    return SafeString("".join(_quote(excerpt, quote, family) for excerpt, quote in excerpts))


def _cell(cell: Cell, application: int, evidence: str) -> str:
    column = cell.question.column
    content = quoted(cell.excerpts, cell.family) if cell.quotes else f"<i>{escape(cell.remark)}</i>"
    return (
        f'<td><button class="cell {cell.finding}" id="cell-{application:d}-{column.pk}" '
        f'data-column="{escape(column.text)}" data-evidence="{escape(evidence)}?column={column.pk}">'
        f"{content}</button></td>"
    )


def _quote(excerpt: Excerpt, quote: Quote, family: str) -> str:
    before, words, after = map(escape, excerpt)
    classes = escape(f"{family} unstable" if quote.doubt else family)
    doubt = f"<em>Needs a look: {escape(quote.doubt)}</em> · " if quote.doubt else ""
    return (
        f'<span class="quote" dir="auto">{before}<mark class="{classes}">{words}</mark>{after}</span> '
        f'<span class="place">{doubt}{escape(quote.place)}</span> '
    )
