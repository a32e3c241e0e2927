"""Masked review: an opening's switch, and revealing an applicant or the name of a refused file."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import masking
from recruiter.applicants.names import display_name
from recruiter.models import Application, Stage, Upload, log
from recruiter.views.access import application_or_404, recruiting_for
from recruiter.views.selection import Refused, answer, saying_why_not


@require_POST
@saying_why_not
def switch(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    until = request.POST.get("until")
    if until is None or until not in ("", *masking.STAGES):
        raise Refused(f"Choose Off or a stage: {', '.join(str(each.label) for each in masking.STAGES)}.")
    masking.switch(permissions.user_of(request), opening, until)
    said = f"Applicants are masked until {Stage(until).label}." if until else "Masked review is off."
    messages.success(request, said)
    return redirect("opening-settings", opening.pk)


def reveal(request: HttpRequest, application_id: int) -> HttpResponse:
    """A GET brings the resume page's note up to date, since setting a stage may have revealed them."""
    application = application_or_404(request, application_id)
    user = permissions.user_of(request)
    if request.method != "POST":
        context = {
            "application": application,
            "can_recruit": permissions.can_recruit(user, application.opening),
        }
        return render(request, "masking/_note.html", context)
    recruiting_for(request, application.opening_id)
    masking.reveal(user, Application.objects.filter(pk=application.pk))
    application = application_or_404(request, application_id)
    return answer(request, f"Applicant {application.pk} is {display_name(application)}.")


@require_POST
def reveal_file_name(request: HttpRequest, upload_id: int) -> HttpResponse:
    """A file that could not be stored has no applicant to reveal, yet someone must ask for it again."""
    user = permissions.user_of(request)
    lines = Upload.objects.filter(batch__in=permissions.batches(user)).exclude(name="")
    upload = get_object_or_404(lines, pk=upload_id)
    if upload.application_id:
        return redirect("application", upload.application_id)
    log.record(log.Action.SAW_FILE_NAME, user, opening=upload.batch.opening_id, upload=upload.pk)
    context = {"title": upload.file_name, "upload": upload}
    return render(request, "masking/file_name.html", context)
