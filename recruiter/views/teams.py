from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import invitations, permissions, teams
from recruiter.accounts.forms import MemberForm
from recruiter.models import Note, Opening, Role
from recruiter.views.access import recruiting_for


def team(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    form = MemberForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        member, role = form.cleaned_data["user"], Role(form.cleaned_data["role"])
        try:
            teams.set_role(opening, member, role, by=permissions.user_of(request))
        except teams.TeamError as refused:
            messages.error(request, str(refused))
        return _back(request, opening)
    members = opening.memberships.select_related("user").annotate(shared=Count("shares")).order_by("id")
    others = User.objects.filter(is_active=True).exclude(memberships__opening=opening).order_by("username")
    context = {"opening": opening, "form": form, "members": members, "others": others, "roles": list(Role)}
    context["invitations"] = invitations.pending(opening)
    if promoted := next((each for each in members if str(each.user_id) == request.GET.get("promote")), None):
        private = Note.objects.filter(application__opening=opening, for_managers=False).count()
        context |= {
            "promoted": promoted,
            "private_notes": private,
            "applicants": opening.applications.count(),
        }
    return render(request, "accounts/team.html", context)


@require_POST
def remove(request: HttpRequest, opening_id: int, user_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    member = get_object_or_404(opening.memberships, user=user_id).user
    try:
        teams.remove(opening, member, by=permissions.user_of(request))
    except teams.TeamError as refused:
        messages.error(request, str(refused))
    return _back(request, opening)


def _back(request: HttpRequest, opening: Opening) -> HttpResponse:
    still_recruits = permissions.can_recruit(permissions.user_of(request), opening)
    return redirect("team", opening.pk) if still_recruits else redirect("home")
