"""Lists come in pages, in order of id, and can be narrowed to what changed since a bookmark.

A bookmark is no time, but Postgres's snapshot of which transactions had ended. A slow transaction writes its
rows long before anyone can see them, so a client that asked by time would miss them for good.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.core import signing
from django.db import connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from ninja import Field, Schema

from recruiter.accounts import permissions
from recruiter.api.errors import ApiError, invalid
from recruiter.api.values import address
from recruiter.models import Change

# Transactions are numbered anew in another server, and a restore makes the table anew.
_NOW = """
    SELECT pg_current_snapshot()::text, concat(system_identifier, '.', 'recruiter_change'::regclass::oid)
    FROM pg_control_system()"""


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    cursor: str = Field("", description="Set by the address in `next`.")


class Syncing(Paging):
    changed_since: str = Field("", description="The `bookmark` of an earlier answer from this list.")


class Page(Schema):
    next: str | None = Field(description="The address of the next page. Null on the last.")


class Removed(Schema):
    id: int


class SyncedPage(Page):
    bookmark: str | None = Field(description="On the last page. Send it as `changed_since` next time.")


@dataclass(frozen=True)
class Window:
    ids: list[int]
    removed: list[int]  # changed, and not in the list now
    links: dict[str, str | None]


class Pager:
    """Make it before reading anything that the page will show, since the bookmark is of this moment.

    `viewpoint` stands for the user's access. A list that has grown or shrunk with it must be fetched again.
    """

    def __init__(self, request: HttpRequest, asked: Paging, viewpoint: str = "") -> None:
        known = type(asked).model_fields
        # Ignoring "stages=shortlisted" would pass everyone off as the shortlist.
        if unknown := sorted(request.GET.keys() - known.keys()):
            raise invalid(unknown[0], f"This list has no such parameter. It takes {', '.join(known)}.")
        self._request, self._limit = request, asked.limit
        filters = known.keys() - Syncing.model_fields.keys()
        self._list = [request.path, *((name, sorted(request.GET.getlist(name))) for name in sorted(filters))]
        with connection.cursor() as cursor:
            cursor.execute(_NOW)
            snapshot, database = cursor.fetchone()
        self._basis = f"{database} {permissions.user_of(request).pk} {viewpoint}"
        # Every page keeps the first one's snapshot, since a row may change after its own page was sent.
        place: list[Any] = self._opened("cursor", asked.cursor) if asked.cursor else [snapshot, 0]
        self._snapshot, self.after = str(place[0]), int(place[1])
        bookmark = asked.changed_since if isinstance(asked, Syncing) else ""
        self._since = self._opened("changed_since", bookmark)[0] if bookmark else None
        self._now = snapshot

    def window(self, listed: QuerySet[Any], changed: Callable[[QuerySet[Change]], Iterable[int]]) -> Window:
        """`changed` gives the ids that some changes concern, among those that the user may know of."""
        ids = listed.order_by("pk").values_list("pk", flat=True)
        if self._since is None:
            return self.cut(list(ids.filter(pk__gt=self.after)[: self._limit + 1]))
        concerned = changed(_changes_between(self._since, self._now))
        page = self.cut(sorted({pk for pk in concerned if pk > self.after}))
        present = list(ids.filter(pk__in=page.ids))
        return Window(present, [pk for pk in page.ids if pk not in present], page.links)

    def cut(self, following: list[int]) -> Window:
        """The first page of these ids, which are in order and come after the cursor."""
        ids = following[: self._limit]
        if len(ids) == len(following):
            return Window(ids, [], {"next": None, "bookmark": self._sealed("changed_since", self._snapshot)})
        query = self._request.GET.copy()
        query["cursor"] = self._sealed("cursor", self._snapshot, ids[-1])
        later = address(self._request, f"{self._request.path}?{query.urlencode()}")
        return Window(ids, [], {"next": later, "bookmark": None})

    def _sealed(self, parameter: str, *content: str | int) -> str:
        return self._signer(parameter).sign_object([self._basis, *content], compress=True)

    def _opened(self, parameter: str, sealed: str) -> list[Any]:
        try:
            basis, *content = self._signer(parameter).unsign_object(sealed)
        except signing.BadSignature:
            source = "`next`" if parameter == "cursor" else "`bookmark`"
            raise invalid(
                parameter, f"It must come from the {source} of this list, with the same filter."
            ) from None
        if basis != self._basis:
            cause = "Your access has changed, or the database was restored."
            raise ApiError(410, "start-over", f"{cause} Fetch the whole list again, without {parameter}.")
        return list(content)

    def _signer(self, parameter: str) -> signing.Signer:
        return signing.Signer(salt=f"api {parameter} {self._list!a}")


def _changes_between(snapshot: str, now: str) -> QuerySet[Change]:
    _, first_unfinished, running = snapshot.split(":")
    late = [int(each) for each in running.split(",") if each]
    # Rows that were restored from another server may have numbers that this one has not reached.
    begun = Change.objects.filter(transaction__lt=int(now.split(":")[1]))
    return begun.filter(Q(transaction__gte=int(first_unfinished)) | Q(transaction__in=late))
