"""The context of resumes/_activity.html: what people wrote about an application, and did with it."""

from typing import Any

from django.contrib.auth.models import User

from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.models import Application


def activity_context(user: User, application: Application, *, can_recruit: bool) -> dict[str, Any]:
    notes = list(permissions.notes(user).filter(application=application).select_related("written_by"))
    events: list[tuple[Any, str, object]] = [(note.written_at, "note", note) for note in notes]
    undoable, shares = None, []
    if can_recruit:
        changes = application.stage_changes.select_related("changed_by")
        shares = list(application.shares.select_related("manager__user", "shared_by"))
        events += [(change.changed_at, "stage", change) for change in changes]
        events += [(share.shared_at, "share", share) for share in shares]
        undoable = triage.standing_changes().filter(application=application).first()
    return {
        "application": application,
        "can_recruit": can_recruit,
        "events": sorted(events, key=lambda event: event[0], reverse=True),
        "note_count": len(notes),
        "shares": shares,
        "undoable": undoable,
    }
