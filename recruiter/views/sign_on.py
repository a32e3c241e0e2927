"""Logging in by single sign-on, and connecting it to an account that exists."""

import time
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse
from django.utils.decorators import method_decorator
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from recruiter.accounts import identities
from recruiter.accounts.identities import NeedsPassword, Profile, Refused
from recruiter.config.sign_on import Provider
from recruiter.models import log
from recruiter.views.accounts import LogIn

CONNECT_WITHIN = 600  # seconds
_WAITING = "sign_on_waiting"  # in the session
# A cookie, because the page to come back to can be a search for a name, and sessions are in the database.
_NEXT = "sign_on_next"


@login_not_required
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """A link and not a form, since the content security policy lets no form lead to another site."""
    provider, onward = _provider(), _own_page(request, request.GET.get("next", ""))
    from recruiter.accounts import openid  # loads Authlib, which most installations never need

    way_back = request.build_absolute_uri(settings.PUBLIC_URL + reverse("sign-on-callback"))
    try:
        response = openid.send_to(provider, request, way_back=way_back)
    except Refused as refusal:
        return _refuse(request, str(refusal), onward)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(_NEXT, onward, max_age=3600, secure=secure, httponly=True, samesite="Lax")
    return response


@login_not_required
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    provider, onward = _provider(), _onward(request)
    from recruiter.accounts import openid

    try:
        profile = openid.profile_from(provider, request)
        # Whoever is logged in wants to connect this account, and not to get a second.
        if request.user.is_authenticated and not identities.owner(profile):
            raise NeedsPassword
        user = identities.account_for(profile, provider, invitation=_invitation_at(onward))
    except Refused as refusal:
        return _refuse(request, str(refusal), onward)
    except NeedsPassword:
        request.session[_WAITING] = {"profile": asdict(profile), "until": time.time() + CONNECT_WITHIN}
        return redirect("connect-sign-on")
    login(request, user)
    log.record(log.Action.LOGGED_IN, user, by="single-sign-on")
    return HttpResponseRedirect(onward)


@method_decorator(login_not_required, name="dispatch")
class Connect(LogIn):
    """Asks for the password even of someone who is logged in: it may be a browser that was left open."""

    template_name = "accounts/connect_sign_on.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.provider, waiting = _provider(), request.session.get(_WAITING)
        if not waiting or time.time() > waiting["until"]:
            return _refuse(request, "This login is over. Try again.", _onward(request))
        self.profile = Profile(**waiting["profile"])
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        return {"username": self.request.user.get_username()}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(profile=self.profile, provider=self.provider, **kwargs)

    def get_success_url(self) -> str:
        return _onward(self.request)

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            if self.request.POST.get("subject") != self.profile.subject:
                raise Refused("Someone else has logged in at the provider since the page was opened.")
            identities.connect(form.get_user(), self.profile)
        except Refused as refusal:
            form.add_error(None, f"Nothing was connected. {refusal}")
            return self.render_to_response(self.get_context_data(form=form))
        del self.request.session[_WAITING]
        response = super().form_valid(form)
        messages.success(self.request, f"From now on you can log in with {self.provider.name}.")
        return response


def _provider() -> Provider:
    provider: Provider | None = settings.SINGLE_SIGN_ON
    if provider is None:
        raise Http404
    return provider


def _onward(request: HttpRequest) -> str:
    return _own_page(request, request.COOKIES.get(_NEXT, ""))


def _own_page(request: HttpRequest, address: str) -> str:
    is_own = url_has_allowed_host_and_scheme(address, {request.get_host()})
    return iri_to_uri(address) if is_own else reverse("home")


def _invitation_at(address: str) -> str:
    """Its token, if the login began on an invitation's page."""
    try:
        route = resolve(urlsplit(address).path)
    except Resolver404:
        return ""
    return str(route.kwargs["token"]) if route.view_name == "invitation" else ""


def _refuse(request: HttpRequest, reason: str, onward: str) -> HttpResponse:
    """Shows it on the login page, where a password still works."""
    messages.error(request, reason)
    if request.user.is_authenticated:
        return redirect("home")
    return redirect(f"{reverse('login')}?{urlencode({'next': onward})}")
