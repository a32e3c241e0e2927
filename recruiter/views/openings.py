from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions, teams
from recruiter.accounts.forms import OpeningForm
from recruiter.grid import columns
from recruiter.intake import receiving
from recruiter.models import Opening
from recruiter.openings import overview


def home(request: HttpRequest) -> HttpResponse:
    user = permissions.user_of(request)
    can_create = permissions.can_create_openings(user)
    if request.method == "POST" and not can_create:
        raise PermissionDenied
    form = OpeningForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        with transaction.atomic():
            teams.lock_opening_names()
            if form.is_valid():
                return redirect(teams.create_opening(user, form.cleaned_data["name"]))
    in_archive, visible = "archived" in request.GET, permissions.openings(user)
    archived = visible.filter(status=Opening.Status.ARCHIVED)
    lines = overview.lines(user, archived if in_archive else visible.exclude(status=Opening.Status.ARCHIVED))
    context = {
        "form": form,
        "can_create": can_create,
        "in_archive": in_archive,
        "open": [each for each in lines if each.opening.takes_applications],
        "closed": [each for each in lines if not each.opening.takes_applications],
        "archived": archived.count(),
    }
    return render(request, "openings/home.html", context)


@require_POST
def load_samples(request: HttpRequest) -> HttpResponse:
    user = permissions.user_of(request)
    if not permissions.can_create_openings(user):
        raise PermissionDenied
    opening = receiving.receive_samples(user)
    columns.add_for_the_samples(opening)
    return redirect(opening)
