"""The Notes tab of the resume page, and marking an applicant as unseen."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.applicants.forms import NoteForm
from recruiter.display.activity import activity_context
from recruiter.models import Application, log
from recruiter.privacy.models import Retention
from recruiter.views.selection import answer, named


def notes(request: HttpRequest, application_id: int) -> HttpResponse:
    user, application = permissions.user_of(request), _application(request, application_id)
    can_recruit = permissions.can_recruit(user, application.opening)
    if request.method == "POST":
        form = NoteForm(request.POST)
        if not form.is_valid():
            return answer(request, str(form.errors["text"][0]), refused=True)
        for_managers = form.cleaned_data["for_managers"] or not can_recruit
        application.notes.create(text=form.cleaned_data["text"], for_managers=for_managers, written_by=user)
        _log(log.Action.WROTE_NOTE, user, application)
        if "HX-Request" not in request.headers:
            return answer(request, "The note was saved.")
    context = activity_context(user, application, can_recruit=can_recruit)
    response = render(request, "resumes/_activity_changes.html", context)
    if request.method == "POST":
        response["HX-Trigger"] = "note-saved"
    return response


@require_POST
def delete(request: HttpRequest, note_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    note = get_object_or_404(permissions.notes(user), pk=note_id, written_by=user)
    if Retention.objects.filter(opening=note.application.opening_id, legal_hold=True).exists():
        return answer(request, "This opening is under a legal hold, so its notes are kept.", refused=True)
    note.delete()
    _log(log.Action.DELETED_NOTE, user, note.application)
    return answer(request, "The note was deleted.")


@require_POST
def mark_unseen(request: HttpRequest, application_id: int) -> HttpResponse:
    application = _application(request, application_id)
    triage.mark_unseen(permissions.user_of(request), application)
    return answer(request, f"Marked {named([application])} as unseen.")


def _log(action: log.Action, user: User, application: Application) -> None:
    log.record(action, user, opening=application.opening_id, applications=[application.pk])


def _application(request: HttpRequest, application_id: int) -> Application:
    visible = permissions.applications(permissions.user_of(request))
    return get_object_or_404(visible.select_related("opening", "person"), pk=application_id)
