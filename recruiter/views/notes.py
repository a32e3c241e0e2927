"""The Notes tab of the resume page, and marking an applicant as unseen."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import notes as writing
from recruiter.applicants import triage
from recruiter.applicants.forms import NoteForm
from recruiter.display.activity import activity_context
from recruiter.views.access import application_or_404
from recruiter.views.selection import Refused, answer, named, saying_why_not


@saying_why_not
def notes(request: HttpRequest, application_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    with transaction.atomic():
        application = application_or_404(request, application_id, lock=request.method == "POST")
        can_recruit = permissions.can_recruit(user, application.opening)
        if request.method == "POST":
            writing.write(user, application, **_valid_form(request).cleaned_data, addressed_to=application_id)
    if request.method == "POST" and "HX-Request" not in request.headers:
        return answer(request, "The note was saved.")
    context = activity_context(user, application, can_recruit=can_recruit)
    response = render(request, "resumes/_activity_changes.html", context)
    if request.method == "POST":
        response["HX-Trigger"] = "note-saved"
    return response


@require_POST
@saying_why_not
def edit(request: HttpRequest, note_id: int) -> HttpResponse:
    text, was = _valid_form(request).cleaned_data["text"], request.POST.get("was", "")
    try:
        writing.edit(permissions.user_of(request), note_id, text, was=was)
    except writing.NoteError as error:
        raise Refused(error) from error
    return answer(request, "The note was changed.")


@require_POST
@saying_why_not
def delete(request: HttpRequest, note_id: int) -> HttpResponse:
    try:
        writing.delete(permissions.user_of(request), note_id)
    except writing.NoteError as error:
        raise Refused(error) from error
    return answer(request, "The note was deleted.")


@require_POST
def mark_unseen(request: HttpRequest, application_id: int) -> HttpResponse:
    application = application_or_404(request, application_id)
    triage.mark_unseen(permissions.user_of(request), application)
    return answer(request, f"Marked {named([application])} as unseen.")


def _valid_form(request: HttpRequest) -> NoteForm:
    form = NoteForm(request.POST)
    if not form.is_valid():
        raise Refused(str(form.errors["text"][0]))
    return form
