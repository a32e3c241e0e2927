from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.models import Stage
from recruiter.views.selection import Refused, answer, named, posted_ids, saying_why_not, selected


@require_POST
@saying_why_not
def set_stage(request: HttpRequest) -> HttpResponse:
    applications = selected(request)
    if request.POST.get("stage") not in Stage.values:
        raise Refused(f"Choose a stage: {', '.join(map(str, Stage.labels))}.")
    stage = Stage(request.POST["stage"])
    changes = triage.set_stage(permissions.user_of(request), applications, stage)
    if not changes:
        return answer(request, f"Already at {stage.label}.", changed=applications)
    moved = [change.application for change in changes]
    return answer(request, f"Moved {named(moved)} to {stage.label}.", changed=moved, move=changes[0].move)


@require_POST
def undo(request: HttpRequest, move: UUID) -> HttpResponse:
    user = permissions.user_of(request)
    if not permissions.applications(user).filter(stage_changes__move=move).exists():
        raise Http404
    own = permissions.applications(user).filter(opening__in=permissions.recruiting(user))
    if not own.filter(stage_changes__move=move).exists():
        raise PermissionDenied
    if only := posted_ids(request, "application"):  # from one applicant's history
        own = own.filter(pk__in=only)
    undone = triage.undo(user, own, move)
    said = [f"Moved {named(undone.restored)} back."] if undone.restored else []
    if undone.overtaken:
        said.append(f"Not undone for {named(undone.overtaken)}: the stage was set again since.")
    message = " ".join(said) or "That was undone already."
    return answer(request, message, changed=[*undone.restored, *undone.overtaken])
