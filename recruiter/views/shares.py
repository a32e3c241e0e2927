from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from recruiter.accounts import invitations, permissions, teams
from recruiter.accounts.names import name_of
from recruiter.models import Application, Membership, Role, log
from recruiter.views.selection import Refused, answer, named, posted_ids, saying_why_not, selected
from recruiter.views.sharing.forms import LONGEST_MESSAGE, CoverForm, chosen_columns, valid


@require_POST
@saying_why_not
def share(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        applications, managers = _chosen(request)
        message = valid(CoverForm(request.POST))["message"]
        teams.share(permissions.user_of(request), applications, managers, message)
        for each in managers:
            columns = chosen_columns(request, applications[0].opening, str(each.user_id), each.columns)
            teams.choose_columns(each, columns)
        _log(log.Action.SHARED, request, applications, managers)
    return answer(request, f"Shared {named(applications)} with {_listed(managers)}.")


@require_POST
@saying_why_not
def unshare(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        applications, managers = _chosen(request)
        teams.unshare(applications, managers)
        _log(log.Action.UNSHARED, request, applications, managers)
    return answer(request, f"Stopped sharing {named(applications)} with {_listed(managers)}.")


@saying_why_not
@transaction.atomic
def sharing(request: HttpRequest) -> HttpResponse:
    """The Share menu: how many of the applicants each hiring manager has."""
    applications = list(selected(request))
    has = Count("shares", filter=Q(shares__application__in=applications))
    opening = applications[0].opening
    invited = invitations.pending(opening).filter(role=Role.MANAGER, expires_at__gt=Now())
    context = {
        "opening": opening,
        "managers": teams.managers(opening).annotate(has=has).order_by("pk"),
        "invitations": [
            (each, invitations.will_see(each, applications).values("upload__application").distinct().count())
            for each in invited
        ],
        "columns": opening.columns.filter(for_managers=True),
        "longest_message": LONGEST_MESSAGE,
        "total": len(applications),
    }
    return render(request, "triage/_sharing.html", context)


def _chosen(request: HttpRequest) -> tuple[list[Application], list[Membership]]:
    applications = list(selected(request).select_related("person", "opening"))
    if len({each.opening_id for each in applications}) > 1:
        raise Refused("Share the applicants of one opening at a time.")
    managers, ids = list(teams.managers(applications[0].opening)), posted_ids(request, "manager")
    if not managers:
        raise Refused("This opening has no hiring manager yet. Add one on its Team page.")
    if not ids and len(managers) == 1:
        return applications, managers
    chosen = [each for each in managers if each.user_id in ids]
    if not chosen or len(chosen) < len(ids):
        raise Refused(f"Choose among this opening's hiring managers: {_listed(managers)}.")
    return applications, chosen


def _log(
    action: log.Action, request: HttpRequest, applications: list[Application], managers: list[Membership]
) -> None:
    log.record(
        action,
        permissions.user_of(request),
        opening=applications[0].opening_id,
        applications=[each.pk for each in applications],
        accounts=[each.user_id for each in managers],
    )


def _listed(managers: list[Membership]) -> str:
    return ", ".join(name_of(each.user) for each in managers)
