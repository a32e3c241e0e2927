from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions, teams
from recruiter.accounts.forms import OpeningForm
from recruiter.grid import columns
from recruiter.intake import receiving, set_aside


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
    arrivals = (
        permissions.applications(user)
        .exclude(pk__in=set_aside.applications().values("pk"))
        .values("opening")
        .annotate(count=Count("pk"), latest=Max("received_at"))
    )
    by_opening = {each["opening"]: each for each in arrivals}
    openings = [(each, by_opening.get(each.pk)) for each in permissions.openings(user)]
    return render(
        request, "openings/home.html", {"form": form, "openings": openings, "can_create": can_create}
    )


@require_POST
def load_samples(request: HttpRequest) -> HttpResponse:
    user = permissions.user_of(request)
    if not permissions.can_create_openings(user):
        raise PermissionDenied
    opening = receiving.receive_samples(user)
    columns.add_for_the_samples(opening)
    return redirect(opening)
