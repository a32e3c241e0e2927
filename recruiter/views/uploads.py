from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.display.progress import batches_context, ledger_context
from recruiter.intake import receiving
from recruiter.intake.forms import UploadForm
from recruiter.models import Resume, log
from recruiter.views.access import recruiting_for


@require_POST
def upload(request: HttpRequest, opening_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    opening = get_object_or_404(permissions.recruiting(user), pk=opening_id)
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        messages.error(request, str(next(iter(form.errors.values()))[0]))
        return redirect(opening)
    return redirect("batch", receiving.receive_uploaded(opening, form.named_files(), sent_by=user).pk)


def batches(request: HttpRequest, opening_id: int) -> HttpResponse:
    """Every upload to the opening, or for the Add resumes menu the latest few."""
    opening, recent = recruiting_for(request, opening_id), "HX-Request" in request.headers
    if not recent:
        log.record(log.Action.VIEWED_LEDGER, permissions.user_of(request), opening=opening.pk)
    context = batches_context(opening, page=request.GET.get("page"), recent=recent)
    return render(request, "ledger/_recent.html" if recent else "ledger/batches.html", context)


def batch(request: HttpRequest, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(permissions.batches(permissions.user_of(request)), pk=batch_id)
    polled = "HX-Request" in request.headers
    if not polled:
        log.record(
            log.Action.VIEWED_LEDGER, permissions.user_of(request), opening=batch.opening_id, batch=batch.pk
        )
    return render(
        request, "ledger/_ledger.html" if polled else "ledger/batch.html", ledger_context(request, batch)
    )


@require_POST
def retry(request: HttpRequest, upload_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    upload = get_object_or_404(permissions.uploads(user), pk=upload_id, batch__in=permissions.batches(user))
    if upload.resume and upload.resume.status == Resume.Status.REFUSED:
        receiving.extract_again([upload.resume.pk], by=user)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return redirect("batch", upload.batch_id)
