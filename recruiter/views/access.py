from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from recruiter.accounts import permissions
from recruiter.display.masks import ShownResume
from recruiter.models import Application, Opening, Resume


def recruiting_for(request: HttpRequest, opening_id: int) -> Opening:
    """An outsider is told that there is no such opening, and its hiring manager that they may not."""
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    if not permissions.can_recruit(user, opening):
        raise PermissionDenied
    return opening


def resume_or_404(request: HttpRequest, resume_id: int, *, masked: bool = False) -> ShownResume:
    """Masked unless the user has it unmasked in some opening. A masked applicant's pages ask for `masked`."""
    user = permissions.user_of(request)
    resume = get_object_or_404(Resume, pk=resume_id, pk__in=permissions.uploads(user).values("resume"))
    return ShownResume(resume, masked or not permissions.resumes(user).filter(pk=resume_id).exists())


def application_or_404(request: HttpRequest, application_id: int, *, lock: bool = False) -> Application:
    """For the id of an application that a merge ended, the one that took it over."""
    visible = permissions.applications(permissions.user_of(request)).select_related("opening", "person")
    if lock:
        visible = visible.select_for_update(of=["self"], no_key=True)
    # In two queries, so that the second sees a merge for which the first has waited.
    found = visible.filter(pk=application_id).first()
    found = found or visible.filter(former__former_id=application_id).first()
    if found is None:
        raise Http404
    return found
