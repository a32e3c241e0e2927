"""The page that an invitation's link opens."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recruiter.accounts import addresses, invitations, throttling
from recruiter.accounts.teams import TeamError
from recruiter.models import Invitation, Role, log
from recruiter.views.sharing.forms import NewAccountForm


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found, user = invitations.find(token), request.user if isinstance(request.user, User) else None
    # People go back to the email to find their way in again.
    if found and found.accepted_by_id and (user is None or user.pk == found.accepted_by_id):
        if user is None:
            messages.info(request, "This invitation was accepted already. Log in to go on.")
        return _start(found)
    try:
        return _offer(request, invitations.check(found), token, user)
    except TeamError as error:
        context = {"title": "This invitation does not work", "message": str(error)}
        return render(request, "error.html", context, status=404)


def _offer(request: HttpRequest, invitation: Invitation, token: str, user: User | None) -> HttpResponse:
    if user and request.method == "POST":
        return _start(invitations.accept(token, user))
    posted = request.POST if request.method == "POST" else None
    form = NewAccountForm(posted, initial={"username": invitation.email})
    if form.is_valid():
        try:
            return _join(request, token, form.save(commit=False))
        except IntegrityError:
            form.add_error("username", "A user with that username already exists.")
    context = {
        "invitation": invitation,
        "form": form,
        "needs_login": invitations.needs_login(invitation),
        "adds_nothing": user and invitations.adds_nothing(invitation, user),
    }
    return render(request, "sharing/invitation.html", context)


def _join(request: HttpRequest, token: str, user: User) -> HttpResponse:
    invitation = invitations.accept(token, user)
    response = _start(invitation)
    login(request, user, backend="recruiter.accounts.throttling.Backend")
    throttling.remember_browser(response, user)
    log.record(log.Action.LOGGED_IN, user)
    if settings.SENDS_EMAIL and invitation.email and not user.email:
        # If it fails, the Email page asks for the address again.
        with suppress(addresses.AddressError):
            addresses.ask_to_confirm(user, invitation.email)
            messages.info(request, f"To hear of new applicants, open the link sent to {invitation.email}.")
    return response


def _start(invitation: Invitation) -> HttpResponse:
    return redirect("shared" if invitation.role == Role.MANAGER else "opening", invitation.opening_id)
