"""Changing a password, and resetting a forgotten one."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy

from recruiter.accounts import identities, permissions, reset_links, throttling
from recruiter.models import log


class Change(PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("home")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        is_connected = identities.is_connected(permissions.user_of(self.request), settings.SINGLE_SIGN_ON)
        return super().get_context_data(is_connected=is_connected, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        log.record(log.Action.CHANGED_PASSWORD, form.user)
        messages.success(self.request, "Your password was changed, and your other browsers were logged out.")
        return response


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    success_url = reverse_lazy("login")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        throttling.unlock(form.user)
        throttling.remember_browser(response, form.user)
        log.record(log.Action.RESET_PASSWORD, form.user)
        messages.success(self.request, "Your password was set. Log in with it.")
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if context["validlink"] else 404, **options)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = PasswordResetForm(request.POST if request.method == "POST" else None)
    if asked := settings.SENDS_EMAIL and form.is_valid():
        reset_links.send(form.cleaned_data["email"])
    context = {"form": form, "sends_email": settings.SENDS_EMAIL, "asked": asked}
    return render(request, "accounts/forgotten_password.html", context)
