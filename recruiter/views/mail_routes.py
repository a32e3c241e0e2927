from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.intake.mailbox import routes
from recruiter.intake.mailbox.forms import RouteForm
from recruiter.views.access import recruiting_for


@require_POST
def change(request: HttpRequest, opening_id: int) -> HttpResponse:
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    form = RouteForm(request.POST)
    if not settings.MAILBOX:
        messages.error(request, "No mailbox is connected. Ask an admin.")
    elif not form.is_valid():
        messages.error(request, f"Not saved. {next(iter(form.errors.values()))[0]}")
    else:
        # Naming a folder reads all that is in it, whomever it was sent to.
        folder = form.cleaned_data["folder"] if permissions.is_admin(user) else None
        try:
            routes.change(user, opening, tag=form.cleaned_data["tag"], folder=folder)
        except routes.RouteTaken as error:
            messages.error(request, f"Not saved. {error}")
        else:
            messages.success(request, "The email settings were saved.")
    return redirect("opening-settings", opening.pk)
