"""Next and previous within the grid's filter.

Seeing an applicant or setting their stage can take them out of the filter. So the list is kept in the
session as it was on coming from the grid: "3 of 57" counts on, and Previous goes back the way you came.
"""

import hashlib
from dataclasses import dataclass

from django.http import HttpRequest, QueryDict
from django.urls import reverse

from recruiter.accounts import permissions
from recruiter.grid.filters import application_ids
from recruiter.models import Application

_STEP = "step"  # in the query string of a link that keeps the list


@dataclass(frozen=True)
class Steps:
    place: int
    total: int
    previous: str
    next: str
    grid: str  # the address of the filtered grid
    query: str  # for links that stay with this applicant
    filtered: bool


def steps(request: HttpRequest, application: Application) -> Steps:
    query = request.GET.copy()
    query.pop(_STEP, None)
    ids = _listed(request, application, query)
    stepping = query.copy()
    stepping[_STEP] = "1"

    def address(index: int) -> str:
        return f"{reverse('application', args=[ids[index]])}?{stepping.urlencode()}"

    here = ids.index(application.pk)
    return Steps(
        place=here + 1,
        total=len(ids),
        previous=address(here - 1) if here else "",
        next=address(here + 1) if here + 1 < len(ids) else "",
        grid=f"{application.opening.get_absolute_url()}?{query.urlencode()}".rstrip("?"),
        query=stepping.urlencode(),
        filtered=any(query[key] for key in query.keys() - {"order", "after"}),
    )


def _listed(request: HttpRequest, application: Application, query: QueryDict) -> list[int]:
    user, opening = permissions.user_of(request), application.opening
    # A digest, because a search may be for a name, which must not outlive an erasure in the session.
    key = hashlib.sha256(f"{opening.pk}?{query.urlencode()}".encode()).hexdigest()
    kept = request.session.get("steps", {})
    if _STEP in request.GET and application.pk in kept.get(key, ()):
        # Some may have been merged away or unshared since.
        visible = set(permissions.applications(user, opening).values_list("pk", flat=True))
        return [pk for pk in kept[key] if pk in visible]
    ids = application_ids(user, opening, query, keep=application.pk)
    request.session["steps"] = {key: ids}
    return ids
