"""The Notes tab of the resume page, and marking an applicant as unseen."""

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import triage
from recruiter.applicants.forms import NoteForm
from recruiter.display.activity import activity_context
from recruiter.models import Application, Note, log
from recruiter.privacy.models import Retention
from recruiter.views.access import application_or_404
from recruiter.views.selection import Refused, answer, named, saying_why_not


@saying_why_not
def notes(request: HttpRequest, application_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    with transaction.atomic():
        application = application_or_404(request, application_id, lock=request.method == "POST")
        can_recruit = permissions.can_recruit(user, application.opening)
        if request.method == "POST":
            form = _valid_form(request)
            # Written on the page of an applicant who was merged since, it is about that one's files.
            former = application.former.filter(former_id=application_id).exclude(former_id=application.pk)
            application.notes.create(
                text=form.cleaned_data["text"],
                for_managers=form.cleaned_data["for_managers"] or not can_recruit,
                written_by=user,
                files=former.values_list("files", flat=True).first(),
            )
            _log(log.Action.WROTE_NOTE, user, application)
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
    with transaction.atomic():
        note, text = _own_note(request, note_id), _valid_form(request).cleaned_data["text"]
        # An erasure may have taken a name out of it, which an older page would put back.
        if request.POST.get("was", "").split() != note.text.split():
            raise Refused("Not saved: the note has changed since this page was loaded. Reload it.")
        Note.objects.filter(pk=note.pk).update(text=text, edited_at=timezone.now())
        _log(log.Action.EDITED_NOTE, note.written_by, note.application)
    return answer(request, "The note was changed.")


@require_POST
@saying_why_not
def delete(request: HttpRequest, note_id: int) -> HttpResponse:
    with transaction.atomic():
        note = _own_note(request, note_id)
        note.delete()
        _log(log.Action.DELETED_NOTE, note.written_by, note.application)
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


def _own_note(request: HttpRequest, note_id: int) -> Note:
    user = permissions.user_of(request)
    note = get_object_or_404(
        permissions.notes(user).select_for_update(of=["self"]), pk=note_id, written_by=user
    )
    if Retention.objects.filter(opening=note.application.opening_id, legal_hold=True).exists():
        raise Refused("This opening is under a legal hold, so its notes are kept as they are.")
    return note


def _log(action: log.Action, user: User, application: Application) -> None:
    log.record(action, user, opening=application.opening_id, applications=[application.pk])
