"""Writing, changing and deleting notes, for the pages and the API."""

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from recruiter.accounts import permissions
from recruiter.models import Application, Note, Opening, log


class NoteError(Exception):
    """Nothing was changed. The message is for the person who asked."""


def write(user: User, application: Application, text: str, for_managers: bool, *, addressed_to: int) -> Note:
    """The caller has locked the application. `addressed_to` is the id by which the user asked for it."""
    # Written on the page of an applicant who was merged since, it is about that one's files.
    former = application.former.filter(former_id=addressed_to).exclude(former_id=application.pk)
    _log(log.Action.WROTE_NOTE, user, application)
    return application.notes.create(
        text=text,
        for_managers=for_managers or not permissions.can_recruit(user, application.opening),
        written_by=user,
        files=former.values_list("files", flat=True).first(),
    )


@transaction.atomic
def edit(user: User, note_id: int, text: str, *, was: str) -> Note:
    note = _own(user, note_id)
    # An erasure may have taken a name out of it, which an older copy would put back.
    if was.split() != note.text.split():
        raise NoteError("Not saved: the note has changed since it was loaded. Reload it.")
    note.text, note.edited_at = text, timezone.now()
    note.save(update_fields=["text", "edited_at"])
    _log(log.Action.EDITED_NOTE, user, note.application)
    return note


@transaction.atomic
def delete(user: User, note_id: int) -> None:
    note = _own(user, note_id)
    note.delete()
    _log(log.Action.DELETED_NOTE, user, note.application)


def _own(user: User, note_id: int) -> Note:
    own = permissions.notes(user).filter(written_by=user)
    note = get_object_or_404(own.select_for_update(of=["self"]), pk=note_id)
    if Opening.objects.filter(pk=note.application.opening_id, retention__legal_hold=True).exists():
        raise NoteError("This opening is under a legal hold, so its notes are kept as they are.")
    return note


def _log(action: log.Action, user: User, application: Application) -> None:
    log.record(action, user, opening=application.opening_id, applications=[application.pk])
