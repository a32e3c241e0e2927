"""A recruiter's own answer for a cell. It is kept apart from the machine's, and counts in its place."""

from django.contrib.auth.models import User
from django.db import transaction

from extraction.document import Span
from extraction.serialise import to_json
from recruiter.answering import findings
from recruiter.grid.cells import anchor_text
from recruiter.models import Application, Column, Override, log
from recruiter.processing.anchors import Anchor
from recruiter.search.files import File


class Gone(Exception):
    """The column or the applicant was removed a moment ago."""


@transaction.atomic
def decide(
    user: User,
    application: Application,
    column: Column,
    *,
    stated: bool,
    passage: tuple[File, Span] | None = None,
) -> Override:
    _lock(application.pk, column.pk)
    override = Override(application=application, column=column, stated=stated, decided_by=user)
    if passage:
        file, span = passage
        override.resume_id, override.anchor = file.resume_id, to_json(Anchor.at(anchor_text(file), span))
    override.save()
    _record(log.Action.ANSWERED, override)
    return override


@transaction.atomic
def undo(user: User, override: Override) -> bool:
    """Returns whether it still stood. The answer before it, or else the machine's, stands again."""
    _lock(override.application_id, override.column_id)
    own = findings.standing_overrides().filter(application=override.application_id, column=override.column_id)
    if own.last() != override:
        return False
    reversal = Override.objects.create(
        application=override.application,
        column=override.column,
        stated=override.stated,
        undoes=override,
        decided_by=user,
    )
    _record(log.Action.UNDID_ANSWER, reversal)
    return True


def _lock(application_id: int, column_id: int) -> None:
    """In the order in which workers lock them."""
    for model, pk in ((Column, column_id), (Application, application_id)):
        if not model.objects.filter(pk=pk).select_for_update(no_key=True).exists():
            raise Gone


def _record(action: log.Action, override: Override) -> None:
    findings.update([override.application_id])
    log.record(
        action,
        override.decided_by,
        opening=override.application.opening_id,
        applications=[override.application_id],
        column=override.column_id,
        finding=findings.finding_of(override.stated),
    )
