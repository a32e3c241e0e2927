"""Logging in by single sign-on, and connecting it to an account that exists."""

import time
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from recruiter.accounts import identities, permissions
from recruiter.accounts.identities import NeedsPassword, Profile, Refused
from recruiter.config.sign_on import Provider
from recruiter.models import log

CONNECT_WITHIN = 600  # seconds
_NEXT, _WAITING = "sign_on_next", "sign_on_waiting"  # in the session


def _with_provider(
    view: Callable[[HttpRequest, Provider], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Also shows a refusal, on the login page, where a password still works."""

    @wraps(view)
    def respond(request: HttpRequest) -> HttpResponse:
        if settings.SINGLE_SIGN_ON is None:
            raise Http404
        try:
            return view(request, settings.SINGLE_SIGN_ON)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("home") if request.user.is_authenticated else _to_login(_next(request))

    return respond


@login_not_required
@require_GET
@_with_provider
def start(request: HttpRequest, provider: Provider) -> HttpResponse:
    """A link and not a form, since the content security policy lets no form lead to another site."""
    from recruiter.accounts import openid  # loads Authlib, which most installations never need

    wanted = request.GET.get("next", "")
    request.session[_NEXT] = wanted if url_has_allowed_host_and_scheme(wanted, {request.get_host()}) else ""
    way_back = request.build_absolute_uri(settings.PUBLIC_URL + reverse("sign-on-callback"))
    return openid.send_to(provider, request, way_back=way_back)


@login_not_required
@require_GET
@_with_provider
def callback(request: HttpRequest, provider: Provider) -> HttpResponse:
    from recruiter.accounts import openid

    profile, onward = openid.profile_from(provider, request), _next(request)
    if request.user.is_authenticated:
        if identities.owner(profile) == request.user:
            return HttpResponseRedirect(onward)
        _keep(request, profile)
        return redirect("connect-sign-on")
    try:
        user = identities.account_for(profile, domains=provider.domains)
    except NeedsPassword:
        _keep(request, profile)
        advice = f"Log in with its password this once, to connect it to {provider.name}."
        messages.info(request, f"There is an account with the email {profile.email}. {advice}")
        return _to_login(reverse("connect-sign-on"))
    login(request, user)
    log.record(log.Action.LOGGED_IN, user, by="single-sign-on")
    return HttpResponseRedirect(onward)


@_with_provider
def connect(request: HttpRequest, provider: Provider) -> HttpResponse:
    """It asks first, because another site can send a browser through `start`."""
    waiting = request.session.get(_WAITING)
    if not waiting or time.time() > waiting["until"]:
        raise Refused("Nothing waits to be connected. Start again from the Password page.")
    profile = Profile(**waiting["profile"])
    if request.method != "POST":
        return render(request, "accounts/connect_sign_on.html", {"profile": profile, "provider": provider})
    if request.POST.get("subject") != profile.subject:
        raise Refused("Someone else has logged in at the provider meanwhile, so nothing was connected.")
    identities.connect(permissions.user_of(request), profile)
    messages.success(request, f"You can now log in with {provider.name}.")
    return HttpResponseRedirect(_next(request))


def _keep(request: HttpRequest, profile: Profile) -> None:
    request.session[_WAITING] = {"profile": asdict(profile), "until": time.time() + CONNECT_WITHIN}


def _next(request: HttpRequest) -> str:
    return request.session.get(_NEXT) or reverse("home")


def _to_login(then: str) -> HttpResponse:
    return redirect(f"{reverse('login')}?{urlencode({'next': then})}")
