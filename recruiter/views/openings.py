from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Max, Prefetch
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter import intake, ledger, permissions
from recruiter.display.sheet import ShownEntry, sheet, standing
from recruiter.forms import OpeningForm
from recruiter.models import Fact, Resume

RESUMES_A_PAGE = 100
RECENT_BATCHES = 5


def home(request: HttpRequest) -> HttpResponse:
    user = permissions.user_of(request)
    form = OpeningForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.instance.created_by = user
        return redirect(form.save())
    openings = permissions.openings(user).annotate(
        applicants=Count("applications"), latest=Max("applications__received_at")
    )
    return render(request, "openings/home.html", {"form": form, "openings": openings.order_by("-created_at")})


@require_POST
def load_samples(request: HttpRequest) -> HttpResponse:
    return redirect(intake.receive_samples(permissions.user_of(request)).opening)


def opening(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = get_object_or_404(permissions.openings(permissions.user_of(request)), pk=opening_id)
    job_facts = Fact.objects.filter(kind__startswith="job.").defer("record")
    uploads = (
        ledger.resumes_of(opening)
        .select_related("batch", "resume__person")
        .prefetch_related(Prefetch("resume__facts", job_facts))
    )
    by_name = request.GET.get("order") == "name"
    if by_name:
        uploads = uploads.order_by(Lower("resume__person__name"), "id")
    page = Paginator(uploads, RESUMES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "opening": opening,
        "page": page,
        "rows": [(upload, _latest_job(upload.resume)) for upload in page if upload.resume],
        "by_name": by_name,
        "tally": ledger.tally(ledger.uploads_to(opening)),
        "batches": [
            (each, ledger.tally(each.uploads.all())) for each in opening.batches.all()[:RECENT_BATCHES]
        ],
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    polled = "HX-Request" in request.headers
    return render(request, "openings/_applicants.html" if polled else "openings/opening.html", context)


def _latest_job(resume: Resume) -> ShownEntry | None:
    return sheet(standing(resume.facts.all()), resume.entries).latest_job
