"""An opening's settings page. Each of its forms says by `change` which one it is."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from recruiter.accounts import permissions, teams
from recruiter.accounts.forms import OpeningForm
from recruiter.intake.apply_link import limits, links
from recruiter.models import Opening
from recruiter.openings import life
from recruiter.openings.forms import CopyForm, TextsForm
from recruiter.privacy.models import Retention
from recruiter.search.syntax import QueryError
from recruiter.views.access import recruiting_for

_STATUS_SET = {
    Opening.Status.OPEN: "The opening is open.",
    Opening.Status.CLOSED: "The opening is closed. Its applicants stay as they are.",
    Opening.Status.ARCHIVED: "The opening is archived. The home page lists it under “Archived”.",
}


def opening_settings(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    if request.method != "POST":
        return _page(request, opening)
    try:
        return _change(request, opening)
    except (links.LinkError, life.StatusChanged) as error:
        messages.error(request, str(error))
    except QueryError as error:  # a column that was saved under other rules, or another vocabulary
        messages.error(request, f"No copy was made, since one of the columns needs editing first. {error}")
    return redirect("opening-settings", opening.pk)


def _change(request: HttpRequest, opening: Opening) -> HttpResponse:
    user, seen = permissions.user_of(request), request.POST.get("seen", "")
    match change := request.POST.get("change", ""):
        case "name":
            return _rename(request, opening)
        case "texts":
            return _write_texts(request, opening)
        case "copy":
            return _copy(request, opening)
        case "link-on":
            links.turn_on(user, opening)
            return _done(request, opening, "The apply link is on.")
        case "link-replace":
            links.replace(user, opening, seen or opening.apply_token)
            return _done(request, opening, "The apply link is replaced. The old one no longer works.")
        case "link-off":
            links.turn_off(user, opening)
            return _done(request, opening, "The apply link is off.")
        case _ if change in Opening.Status.values:
            life.set_status(user, opening, Opening.Status(change), seen=seen)
            return _done(request, opening, _STATUS_SET[Opening.Status(change)])
    raise BadRequest


def _rename(request: HttpRequest, opening: Opening) -> HttpResponse:
    with transaction.atomic():
        teams.lock_opening_names()
        # Of its own, since a form writes into its instance even a name that it refuses.
        form = OpeningForm(request.POST, instance=Opening.objects.get(pk=opening.pk))
        if not form.is_valid():
            return _page(request, opening, name_form=form)
        life.rename(permissions.user_of(request), opening, form.cleaned_data["name"])
    return _done(request, opening, "The name is saved.")


def _copy(request: HttpRequest, opening: Opening) -> HttpResponse:
    user, form = permissions.user_of(request), CopyForm(request.POST)
    with transaction.atomic():
        teams.lock_opening_names()
        if form.is_valid():
            made = life.copy(user, opening, **form.cleaned_data)
        elif form.has_error("name", "unique") and (
            earlier := life.just_copied(user, opening, form.data["name"].strip())
        ):
            made = earlier
        else:
            return _page(request, opening, copy_form=form)
    return _done(request, made, f"This is the copy of “{opening}”. Its apply link is off.")


def _write_texts(request: HttpRequest, opening: Opening) -> HttpResponse:
    form = TextsForm(request.POST)
    if form.is_valid():
        try:
            links.write_texts(permissions.user_of(request), opening, **form.cleaned_data)
        except links.ChangedMeanwhile as error:
            form.add_error(None, str(error))
            opening.refresh_from_db()
            return _page(request, opening, texts_form=form, theirs=links.texts_of(opening))
        except links.LinkError as error:
            form.add_error(None, str(error))
    if form.errors:
        return _page(request, opening, texts_form=form)
    return _done(request, opening, "What applicants read is saved.")


def _done(request: HttpRequest, opening: Opening, said: str) -> HttpResponse:
    messages.success(request, said)
    return redirect("opening-settings", opening.pk)


def _page(request: HttpRequest, opening: Opening, **refused: Any) -> HttpResponse:
    notices = list(opening.privacy_notices.annotate(shown_to=Count("submissions")).order_by("-version"))
    context = {
        "opening": opening,
        "name_form": OpeningForm(instance=opening),
        "texts_form": TextsForm(initial=links.texts_of(opening)),
        "copy_form": CopyForm(initial={"name": f"{opening.name} (copy)"}),
        "notices": notices,
        "link": _address(request, opening),
        "link_is_local": not settings.PUBLIC_URL,
        "link_is_used_up": limits.is_used_up(opening),
        "most_an_hour": limits.MOST_A_LINK,
        "retention": Retention.objects.filter(opening=opening).first(),
        "refused": bool(refused),
    }
    return render(request, "openings/settings.html", context | refused)


def _address(request: HttpRequest, opening: Opening) -> str:
    if not opening.apply_token:
        return ""
    path = reverse("apply", args=[opening.apply_token])
    return settings.PUBLIC_URL.rstrip("/") + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
