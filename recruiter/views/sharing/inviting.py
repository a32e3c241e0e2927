"""The recruiter's side of an invitation."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from recruiter.accounts import invitations, mail, permissions
from recruiter.accounts.teams import TeamError
from recruiter.models import Application, Invitation, Opening, Role, log
from recruiter.views.access import recruiting_for
from recruiter.views.selection import Refused, answer, named, posted_ids, saying_why_not, selected
from recruiter.views.sharing.forms import CoverForm, InvitationForm, chosen_columns, valid


@require_POST
@saying_why_not
def invite(request: HttpRequest, opening_id: int) -> HttpResponse:
    """From the Team page, or from the Share menu together with the selected applicants."""
    opening, form = recruiting_for(request, opening_id), valid(InvitationForm(request.POST))
    user, role = permissions.user_of(request), Role(form["role"])
    if _by_email(request) and not form["email"]:
        raise Refused("Enter the email address to send the invitation to.")
    try:
        with transaction.atomic():
            invitation, token = invitations.invite(user, opening, role, form["email"])
            shares = role == Role.MANAGER and "application" in request.POST
            applications = _share(request, invitation, "new") if shares else []
    except TeamError as error:
        raise Refused(str(error)) from error
    return _deliver(request, invitation, token, applications)


@require_POST
@saying_why_not
def renew(request: HttpRequest, opening_id: int) -> HttpResponse:
    try:
        with transaction.atomic():
            invitation = _locked(request, recruiting_for(request, opening_id))
            token = invitations.renew(permissions.user_of(request), invitation)
    except TeamError as error:
        raise Refused(str(error)) from error
    return _deliver(request, invitation, token, [])


@require_POST
@saying_why_not
def withdraw(request: HttpRequest, opening_id: int) -> HttpResponse:
    with transaction.atomic():
        invitation = _locked(request, recruiting_for(request, opening_id))
        invitee = invitation.invitee
        invitations.withdraw(permissions.user_of(request), invitation)
    return answer(request, f"Withdrew the invitation: {invitee}.")


@require_POST
@saying_why_not
def share(request: HttpRequest, opening_id: int) -> HttpResponse:
    with transaction.atomic():
        invitation = _locked(request, recruiting_for(request, opening_id))
        if invitation.role != Role.MANAGER:
            raise Refused("A recruiter sees every applicant, so there is nothing to share.")
        applications = _share(request, invitation, f"invitation-{invitation.pk}")
    return answer(request, f"{invitation.invitee} will see {named(applications)} after accepting.")


@require_POST
@saying_why_not
def unshare(request: HttpRequest, opening_id: int) -> HttpResponse:
    with transaction.atomic():
        invitation = _locked(request, recruiting_for(request, opening_id))
        applications = _selected(request, invitation)
        invitations.unshare(applications, invitation)
        _log(log.Action.UNSHARED, request, invitation, applications)
    return answer(request, f"Stopped sharing {named(applications)} with {invitation.invitee}.")


def _by_email(request: HttpRequest) -> bool:
    return settings.SENDS_EMAIL and request.POST.get("by") == "email"


def _locked(request: HttpRequest, opening: Opening) -> Invitation:
    """Before any application, as accepting locks them."""
    own = invitations.pending(opening).filter(pk__in=posted_ids(request, "invitation"))
    if invitation := own.select_for_update().first():
        return invitation
    raise Refused("Nothing was changed: that invitation was accepted or withdrawn. Reload the page.")


def _selected(request: HttpRequest, invitation: Invitation) -> list[Application]:
    applications = list(selected(request).select_related("person", "opening"))
    if any(each.opening_id != invitation.opening_id for each in applications):
        raise Refused("Share the applicants of one opening at a time.")
    return applications


def _share(request: HttpRequest, invitation: Invitation, key: str) -> list[Application]:
    applications, message = _selected(request, invitation), valid(CoverForm(request.POST))["message"]
    invitations.share(permissions.user_of(request), applications, invitation, message)
    invitation.columns = chosen_columns(request, invitation.opening, key, invitation.columns)
    invitation.save(update_fields=["columns"])
    _log(log.Action.SHARED, request, invitation, applications)
    return applications


def _deliver(
    request: HttpRequest, invitation: Invitation, token: str, applications: list[Application]
) -> HttpResponse:
    """The link is in this response alone, and not even there if it went by email."""
    link, problem = request.build_absolute_uri(settings.PUBLIC_URL + invitations.path(token)), ""
    if _by_email(request) and invitation.email:
        try:
            invitations.send(invitation, token)
            link = ""
        except mail.NotSent as error:
            problem = str(error)
    context = {
        "opening": invitation.opening,
        "invitation": invitation,
        "link": link,
        "problem": problem,
        "shared": named(applications) if applications else "",
    }
    if "HX-Request" not in request.headers:
        return render(request, "sharing/invited.html", context)
    response = render(request, "sharing/_invited.html", context)
    response["HX-Trigger"] = "invited"
    return response


def _log(
    action: log.Action, request: HttpRequest, invitation: Invitation, applications: list[Application]
) -> None:
    log.record(
        action,
        permissions.user_of(request),
        opening=invitation.opening_id,
        applications=[each.pk for each in applications],
        invitation=invitation.pk,
    )
