from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from recruiter.accounts import permissions
from recruiter.models import Opening


def recruiting_for(request: HttpRequest, opening_id: int) -> Opening:
    """An outsider is told that there is no such opening, and its hiring manager that they may not."""
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.openings(user), pk=opening_id)
    if not permissions.can_recruit(user, opening):
        raise PermissionDenied
    return opening
