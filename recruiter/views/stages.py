from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.accounts.names import name_of
from recruiter.applicants import triage
from recruiter.applicants.names import display_name
from recruiter.models import MASKED, Application, Stage, StageChange
from recruiter.views.selection import Refused, answer, named, posted_ids, saying_why_not, selected


@require_POST
@saying_why_not
def set_stage(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        applications = selected(request)
        if request.POST.get("stage") not in Stage.values:
            raise Refused(f"Choose a stage: {', '.join(map(str, Stage.labels))}.")
        stage = Stage(request.POST["stage"])
        masked = set(applications.filter(MASKED).values_list("pk", flat=True))
        changes = triage.set_stage(permissions.user_of(request), applications, stage)
    if not changes:
        return answer(request, f"Already at {stage.label}.", changed=applications)
    moved = [change.application for change in changes]
    said = f"Moved {named(moved)} to {stage.label}."
    if lifted := [each for each in moved if each.pk in masked and not each.masked]:
        whom = f"Applicant {lifted[0].pk}" if len(lifted) == 1 else f"{len(lifted)} applicants"
        said += f" That revealed {whom}."
    return answer(request, said, changed=moved, move=changes[0].move)


@require_POST
@saying_why_not
def undo(request: HttpRequest, move: UUID) -> HttpResponse:
    user = permissions.user_of(request)
    if not permissions.applications(user).filter(stage_changes__move=move).exists():
        raise Http404
    own = _recruited(user)
    if not own.filter(stage_changes__move=move).exists():
        raise PermissionDenied
    if author := StageChange.objects.filter(move=move).exclude(changed_by=user).first():
        raise Refused(f"Not undone: that was {name_of(author.changed_by)}’s move. Set the stage instead.")
    if only := posted_ids(request, "application"):  # from one applicant's history
        own = own.filter(pk__in=only)
    return _undo(request, own, move)


@require_POST
@saying_why_not
def undo_last(request: HttpRequest) -> HttpResponse:
    """The Z key. The server knows what this person did last, and a page does not."""
    user = permissions.user_of(request)
    own = _recruited(user)
    last = triage.last_change(user, own)
    if merged := triage.merged_since(user, own, last):
        name = display_name(merged)
        raise Refused(f"Your last action was a merge. To undo it, open the Notes tab of {name}.")
    if last is None:
        raise Refused("You have no recent stage to undo.")
    return _undo(request, own, last.move)


def _recruited(user: User) -> QuerySet[Application]:
    return Application.objects.filter(opening__in=permissions.recruiting(user))


def _undo(request: HttpRequest, among: QuerySet[Application], move: UUID) -> HttpResponse:
    undone, said = triage.undo(permissions.user_of(request), among, move), []
    restored = [change.application for change in undone.reversals]
    if restored:
        stages = {change.get_after_display() for change in undone.reversals}
        back = f" to {stages.pop()}" if len(stages) == 1 else ""
        said.append(f"Moved {named(restored)} back from {undone.reversals[0].get_before_display()}{back}.")
    if undone.overtaken:
        said.append(f"Not undone for {named(undone.overtaken)}: the stage was set again since.")
    if undone.merged:
        said.append(f"Not undone for {named(undone.merged)}: there was a merge since.")
    message = " ".join(said) or "That was undone already."
    return answer(request, message, refused=not restored, changed=[*restored, *undone.overtaken])
