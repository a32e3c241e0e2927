from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from recruiter.accounts import ended_logins, first_admin, permissions, throttling
from recruiter.accounts.forms import FirstAdminForm
from recruiter.models import log


class LogIn(LoginView):
    template_name = "accounts/login.html"
    extra_context = {"needs_first_admin": first_admin.is_needed}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ended = ended_logins.EXPLANATIONS.get(self.request.GET.get("ended", ""))
        return super().get_context_data(ended=ended, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        throttling.remember_browser(response, form.get_user())
        log.record(log.Action.LOGGED_IN, form.get_user())
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        # Only failures that counted against an account, so that a stranger cannot fill the log.
        failures = getattr(self.request, "axes_failures_since_start", None)
        if failures and (account := User.objects.filter(username=form.cleaned_data["username"]).first()):
            locked = failures >= settings.AXES_FAILURE_LIMIT
            log.record(log.Action.LOGIN_FAILED, account, locked=locked)
        return super().form_invalid(form)


class LogOut(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        log.record(log.Action.LOGGED_OUT, permissions.user_of(request))
        return super().post(request, *args, **kwargs)


def stale_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A form's token ends with its login, and Django checks that before it checks the login."""
    view = request.resolver_match.func if request.resolver_match else None
    if not request.user.is_authenticated and getattr(view, "login_required", True):
        return ended_logins.to_login(request)
    message = "The page was from an earlier login, or cookies are blocked. Go back, reload it and try again."
    response = render(request, "error.html", {"title": "Nothing was saved", "message": message}, status=403)
    response["Stale-Page"] = "true"
    return response


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = (
        f"Try again in {seconds // 60} minutes, or in a browser in which you have logged in before. "
        "Resetting your password also lifts the lock."
    )
    response = render(
        request, "error.html", {"title": "Too many failed logins", "message": message}, status=429
    )
    response["Retry-After"] = seconds
    return response


@login_not_required
@transaction.atomic
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST" and first_admin.accepts(token):
        # Of two simultaneous posts, the second waits here and then finds the link used.
        with connection.cursor() as cursor:
            cursor.execute("LOCK TABLE auth_user IN SHARE ROW EXCLUSIVE MODE")
    if not first_admin.accepts(token):
        message = "It was used already, or it was not copied whole."
        return render(
            request, "error.html", {"title": "This link does not work", "message": message}, status=404
        )
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        form.instance.is_staff = form.instance.is_superuser = True
        admin, response = form.save(), redirect("home")
        login(request, admin)
        throttling.remember_browser(response, admin)
        log.record(log.Action.CHANGED_ACCOUNT, admin, account=admin.pk, change="added", admin=True)
        return response
    return render(request, "accounts/first_admin.html", {"form": form})
