from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions, teams
from recruiter.accounts.names import name_of
from recruiter.models import Application, Membership, log
from recruiter.views.selection import Refused, answer, named, posted_ids, saying_why_not, selected


@require_POST
@saying_why_not
def share(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        applications, managers = _chosen(request)
        teams.share(permissions.user_of(request), applications, managers)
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
    managers = teams.managers(applications[0].opening).annotate(has=has).order_by("pk")
    return render(request, "triage/_sharing.html", {"managers": managers, "total": len(applications)})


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
