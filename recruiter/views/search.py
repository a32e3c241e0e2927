from typing import Any

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from recruiter.accounts import permissions
from recruiter.applicants.names import shown_name
from recruiter.grid.rows import rows
from recruiter.indexing.fields import Field
from recruiter.models import log
from recruiter.processing import vocabulary
from recruiter.search.lookup import found_among
from recruiter.search.query import Query
from recruiter.search.syntax import QueryError, parse

RESULTS_A_PAGE = 25


def search(request: HttpRequest) -> HttpResponse:
    text, by_name = request.GET.get("q", "").strip(), request.GET.get("order") == "name"
    context: dict[str, Any] = {"text": text.replace("\0", " "), "by_name": by_name, "fields": list(Field)}
    try:
        query = Query(parse(text), vocabulary.current()) if text else None
    except QueryError as error:
        return render(request, "search/search.html", context | {"problem": str(error)})
    if query:
        user = permissions.user_of(request)
        order = (Lower(shown_name()), "id") if by_name else ("-received_at", "-id")
        found = found_among(permissions.applications(user).order_by(*order), query)
        page = Paginator(found, RESULTS_A_PAGE).get_page(request.GET.get("page"))
        log.record(log.Action.SEARCHED, user, applications=page)
        context |= {"query": query, "page": page, "rows": rows(list(page), [], query)}
    return render(request, "search/search.html", context)
