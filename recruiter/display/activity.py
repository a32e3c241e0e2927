"""The context of resumes/_activity.html: what people wrote about an application, and did with it."""

from typing import Any

from django.contrib.auth.models import User

from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.models import Application


def activity_context(user: User, application: Application, *, can_recruit: bool) -> dict[str, Any]:
    notes = list(permissions.notes(user).filter(application=application).select_related("written_by"))
    events: list[tuple[Any, str, object]] = [(note.written_at, "note", note) for note in notes]
    undoable: list[object] = []
    shares = []
    if can_recruit:
        changes = application.stage_changes.select_related("changed_by")
        shares = list(application.shares.select_related("manager__user", "shared_by"))
        events += [(change.changed_at, "stage", change) for change in changes]
        events += [(share.shared_at, "share", share) for share in shares]
        merges = list(application.person.merges.select_related("merged_by"))
        events += [(merge.merged_at, "merge", merge) for merge in merges]
        latest = triage.standing_changes().filter(application=application).first()
        own = [latest] if latest and latest.changed_by_id == user.pk and latest.files is None else []
        undoable = [*merges[:1], *own]
    return {
        "application": application,
        "can_recruit": can_recruit,
        "events": sorted(events, key=lambda event: event[0], reverse=True),
        "note_count": len(notes),
        "shares": shares,
        "undoable": undoable,
        "unread": [note for note in notes if user.pk not in (note.written_by_id, *note.read_by)],
    }
