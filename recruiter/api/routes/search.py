from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from recruiter.accounts import permissions
from recruiter.answering.cells import CellQuote
from recruiter.api import applicants
from recruiter.api.errors import invalid, or_error
from recruiter.api.paging import Page, Pager, Paging
from recruiter.api.routes.openings import visible_opening
from recruiter.api.values import Id
from recruiter.grid.rows import Row, rows
from recruiter.models import Stage, log
from recruiter.processing import vocabulary
from recruiter.search import query
from recruiter.search.lookup import found_among
from recruiter.search.syntax import QueryError, parse

router = Router(tags=["Search"])


class Searching(Paging):
    q: str = Field(min_length=1, description="As in the search box.", examples=["skill:SQL OR payroll"])
    opening_id: Id | None = None


class Result(Schema):
    id: int = Field(description="Of the application.")
    opening_id: int
    name: str
    stage: Stage
    quotes: list[applicants.Passage]


class Results(Page):
    items: list[Result]


@router.get("/search", response=or_error({200: Results}, 410))
def search(request: HttpRequest, asked: Query[Searching]) -> dict[str, Any]:
    """Among all applications that you may see. They come in order of id, since nothing is ranked."""
    user, pager = permissions.user_of(request), Pager(request, asked)
    opening = None if asked.opening_id is None else visible_opening(request, asked.opening_id)
    try:
        wanted = query.Query(parse(asked.q), vocabulary.current())
    except QueryError as error:
        raise invalid("q", str(error)) from error
    among = permissions.applications(user, opening).filter(pk__gt=pager.after).order_by("pk")
    page = pager.cut(found_among(among, wanted))
    log.record(log.Action.SEARCHED, user, applications=page.ids)
    return page.links | {"items": list(map(_result, rows(page.ids, [], wanted)))}


def _result(row: Row) -> Result:
    return Result(
        id=row.application.pk,
        opening_id=row.application.opening_id,
        name=row.name,
        stage=Stage(row.application.stage),
        quotes=[applicants.passage(CellQuote.of(each), row.files) for each in row.found],
    )
