from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from recruiter.accounts import permissions
from recruiter.api import changes
from recruiter.api.errors import ApiError, cleaned, or_error
from recruiter.api.paging import Pager, Removed, SyncedPage, Syncing
from recruiter.api.values import Account, Input, PathId, account
from recruiter.applicants import notes
from recruiter.applicants.forms import NoteForm
from recruiter.display import masks
from recruiter.models import ManagerAnswer, Note
from recruiter.views.access import application_or_404

router = Router(tags=["Notes"])


class ShownNote(Schema):
    id: int
    application_id: int
    text: str
    answer: ManagerAnswer | None = Field(description="Set if it is a hiring manager's answer.")
    for_managers: bool
    written_by: Account
    written_at: datetime
    edited_at: datetime | None


class Notes(SyncedPage):
    items: list[ShownNote]
    removed: list[Removed]


class Text(Input):
    text: str = Field(min_length=1, max_length=10_000)


class NewNote(Text):
    for_managers: bool = Field(False, strict=True, description="A hiring manager's note always is.")


class Edit(Text):
    was: str = Field(description="The text as you last got it. If it has changed since, nothing is saved.")


@router.get("/applications/{application_id}/notes", response=or_error({200: Notes}, 410))
def list_notes(request: HttpRequest, application_id: PathId, asked: Query[Syncing]) -> dict[str, Any]:
    """A hiring manager gets those that are for managers."""
    user, first = permissions.user_of(request), application_or_404(request, application_id)
    pager = Pager(request, asked, f"{first.pk} {changes.viewpoint(user, first.opening)}")
    listed = permissions.notes(user).filter(application=first)
    page = pager.window(listed, partial(changes.notes, user, first))
    shown = listed.filter(pk__in=page.ids).select_related("written_by", "application__opening")
    return page.links | {
        "items": list(map(_shown, shown.order_by("pk"))),
        "removed": [Removed(id=pk) for pk in page.removed],
    }


@router.post("/applications/{application_id}/notes", response=or_error({201: ShownNote}))
@transaction.atomic
def write_note(request: HttpRequest, application_id: PathId, body: NewNote) -> Status[ShownNote]:
    application, data = (
        application_or_404(request, application_id, lock=True),
        cleaned(NoteForm(body.model_dump())),
    )
    note = notes.write(permissions.user_of(request), application, **data, addressed_to=application_id)
    return Status(201, _shown(note))


@router.patch("/notes/{note_id}", response=or_error({200: ShownNote}, 409))
def edit_note(request: HttpRequest, note_id: PathId, body: Edit) -> ShownNote:
    """Only your own, and not under a legal hold."""
    user = permissions.user_of(request)
    note = get_object_or_404(permissions.notes(user), pk=note_id, written_by=user)
    if masks.covered(note.application, note.text) != note.text:
        raise ApiError(403, "masked", "Part of this note is covered until the applicant is revealed.")
    text = cleaned(NoteForm(body.model_dump()))["text"]
    try:
        return _shown(notes.edit(user, note_id, text, was=body.was))
    except notes.NoteError as error:
        raise ApiError(409, "not-changed", str(error)) from error


@router.delete("/notes/{note_id}", response=or_error({204: None}, 409))
def delete_note(request: HttpRequest, note_id: PathId) -> Status[None]:
    """Only your own, and not under a legal hold."""
    try:
        notes.delete(permissions.user_of(request), note_id)
    except notes.NoteError as error:
        raise ApiError(409, "not-changed", str(error)) from error
    return Status(204, None)


def _shown(note: Note) -> ShownNote:
    return ShownNote(
        id=note.pk,
        application_id=note.application_id,
        text=masks.covered(note.application, note.text),
        answer=ManagerAnswer(note.answer) if note.answer else None,
        for_managers=note.for_managers,
        written_by=account(note.written_by),
        written_at=note.written_at,
        edited_at=note.edited_at,
    )
