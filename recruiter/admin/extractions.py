from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from recruiter.accounts import permissions
from recruiter.admin.base import ApplicantsAdmin, found
from recruiter.applicants.names import NAME_FIELD, display_name
from recruiter.intake import receiving
from recruiter.models import Extraction


class ExtractionAdmin(ApplicantsAdmin):
    list_display = ["__str__", "name", "created_at", "reader_version", "model_runs"]
    search_fields = [f"resume__{NAME_FIELD}"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Extraction]:
        return (
            Extraction.objects.filter(resume__in=permissions.resumes(permissions.user_of(request)))
            .select_related("resume__person")
            .defer("text")
            .annotate(done=Count("runs", filter=Q(runs__failure="")), ended=Count("runs"))
        )

    @admin.display
    def name(self, extraction: Extraction) -> str:
        return display_name(extraction.resume.person)

    @admin.display
    def model_runs(self, extraction: Any) -> str:
        if not extraction.runs_planned:
            return "no model"
        failed = extraction.ended - extraction.done
        made = max(extraction.runs_planned, extraction.ended)  # disputed entries may have had further runs
        return f"{extraction.done} of {made}" + (f", {failed} failed" if failed else "")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        extraction = found(self.get_queryset(request), object_id)
        if request.method == "POST":
            receiving.extract_again([extraction.resume_id], by=permissions.user_of(request))
            self.message_user(request, "The resume is queued to be extracted again. Decisions are kept.")
            return redirect("admin:recruiter_resume_change", extraction.resume_id)
        self.log_view(request, resume=extraction.resume_id)
        context = {
            "title": str(extraction),
            "extraction": extraction,
            "upload": permissions.originals(permissions.user_of(request))
            .filter(resume=extraction.resume)
            .first(),
            "readings": extraction.parse.readings,
            "runs": [(run, run.model_run) for run in extraction.runs.all()],
            "discards": extraction.parse.cross_check.discards,
        }
        return self.page(request, "admin/extraction.html", context)
