from datetime import datetime
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from recruiter.accounts import permissions, teams
from recruiter.accounts.forms import OpeningForm
from recruiter.api import changes
from recruiter.api.errors import cleaned, or_error
from recruiter.api.paging import Pager, Removed, SyncedPage, Syncing
from recruiter.api.values import ColumnKind, Input, OpeningStatus, PathId, address
from recruiter.grid import columns
from recruiter.models import Opening, Role
from recruiter.openings import life
from recruiter.views.access import recruiting_for

router = Router(tags=["Openings"])


class ShownColumn(Schema):
    id: int
    kind: ColumnKind
    text: str
    heading: str


class ShownOpening(Schema):
    id: int
    name: str
    status: OpeningStatus
    masked_until: str | None = Field(description="The stage at which applicants stop being masked.")
    advert: str
    created_at: datetime
    role: Role = Field(description="Yours. An admin counts as a recruiter.")
    columns: list[ShownColumn]
    url: str


class Openings(SyncedPage):
    items: list[ShownOpening]
    removed: list[Removed]


class NewOpening(Input):
    name: str = Field(min_length=1, max_length=200)


class OpeningEdit(Input):
    name: str | None = Field(None, min_length=1, max_length=200)
    status: OpeningStatus | None = None


@router.get("/openings", response=or_error({200: Openings}, 410))
def list_openings(request: HttpRequest, asked: Query[Syncing]) -> dict[str, Any]:
    """The openings whose team you are in, archived ones too."""
    user = permissions.user_of(request)
    pager = Pager(request, asked, "admin" if permissions.is_admin(user) else "member")
    page = pager.window(permissions.openings(user), partial(changes.openings, user))
    return page.links | {
        "items": [_shown(request, each) for each in Opening.objects.filter(pk__in=page.ids).order_by("pk")],
        "removed": [Removed(id=pk) for pk in page.removed],
    }


@router.post("/openings", response=or_error({201: ShownOpening}))
def create_opening(request: HttpRequest, body: NewOpening) -> Status[ShownOpening]:
    """You become its recruiter. No two openings have one name."""
    user = permissions.user_of(request)
    if not permissions.can_create_openings(user):
        raise PermissionDenied("A hiring manager may not create openings.")
    with transaction.atomic():
        teams.lock_opening_names()
        opening = teams.create_opening(user, cleaned(OpeningForm(body.model_dump()))["name"])
    return Status(201, _shown(request, opening))


@router.get("/openings/{opening_id}", response=or_error({200: ShownOpening}))
def get_opening(request: HttpRequest, opening_id: PathId) -> ShownOpening:
    return _shown(request, visible_opening(request, opening_id))


@router.patch("/openings/{opening_id}", response=or_error({200: ShownOpening}))
@transaction.atomic
def edit_opening(request: HttpRequest, opening_id: PathId, body: OpeningEdit) -> ShownOpening:
    """Renames, closes, archives or reopens it. What is left out stays as it is."""
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    if body.name is not None:
        teams.lock_opening_names()
        life.rename(user, opening, cleaned(OpeningForm({"name": body.name}, instance=opening))["name"])
    if body.status is not None:
        life.set_status(user, opening, body.status)
    return _shown(request, visible_opening(request, opening_id))


def visible_opening(request: HttpRequest, opening_id: int) -> Opening:
    return get_object_or_404(permissions.openings(permissions.user_of(request)), pk=opening_id)


def _shown(request: HttpRequest, opening: Opening) -> ShownOpening:
    user = permissions.user_of(request)
    return ShownOpening(
        id=opening.pk,
        name=opening.name,
        status=Opening.Status(opening.status),
        masked_until=opening.masked_until or None,
        advert=opening.advert,
        created_at=opening.created_at,
        role=Role.RECRUITER if permissions.can_recruit(user, opening) else Role.MANAGER,
        columns=[ShownColumn.from_orm(each) for each in columns.visible(user, opening)],
        url=address(request, opening.get_absolute_url()),
    )
