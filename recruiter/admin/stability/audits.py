from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header

from extraction.audit.report import FEWEST_RESUMES
from extraction.audit.subjects import MOST, USUAL_NUMBER
from extraction.audit.trials import Setup
from extraction.serialise import to_json
from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin, found
from recruiter.models import Opening, Resume, Upload, log
from recruiter.queues import STABILITY
from recruiter.stability import audits
from recruiter.stability.models import Audit
from recruiter.stability.report_page import report_context, standalone_html

ONE_AUDIT = "admin:stability_audit_change"


class AuditForm(forms.Form):
    opening = forms.ModelChoiceField(
        Opening.objects.none(), required=False, empty_label="Generated resumes", label="Resumes"
    )
    number = forms.IntegerField(min_value=1, max_value=MOST, label="How many")
    ask_model = forms.BooleanField(required=False, label="Put the questions to the model too")

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data or {"number": USUAL_NUMBER}, label_suffix="")
        self.user = user
        self.fields["opening"].queryset = permissions.openings(user)  # type: ignore[attr-defined]
        if settings.ENDPOINT is None:
            del self.fields["ask_model"]

    def resumes(self) -> list[Resume | None]:
        """An opening's latest arrivals, or None for each resume that is to be generated."""
        opening, number = self.cleaned_data["opening"], self.cleaned_data["number"]
        if opening is None:
            return [None] * number
        uploads = permissions.originals(self.user).filter(batch__opening=opening)
        read = Resume.objects.filter(pk__in=uploads.values("resume")).exclude(extraction=None)
        return list(read.order_by("-pk")[:number])


class AuditAdmin(RecordAdmin):
    list_display = ["__str__", "started_at", "read_by", "resumes", "status"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.download_view)
        return [path("<audit_id>/report.<format>", view, name="stability_audit_report"), *super().get_urls()]

    @admin.display
    def read_by(self, audit: Audit) -> str:
        return ", ".join(audit.setup.models) or "no model"

    @admin.display
    def resumes(self, audit: Audit) -> str:
        return f"{audit.resumes.count()} {f'of {audit.source}' if audit.source else 'generated'}"

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        user = permissions.user_of(request)
        form = AuditForm(user, request.POST or request.GET)
        resumes = form.resumes() if form.is_valid() else []
        ask_model = form.cleaned_data.get("ask_model", False)
        if request.method == "POST" and resumes:
            audit = audits.start(user, resumes, str(form.cleaned_data["opening"] or ""), ask_model=ask_model)
            _log(log.Action.STARTED_AUDIT, user, audit)
            tasks.wake(STABILITY)
            return redirect(ONE_AUDIT, audit.pk)
        setup = Setup.of(settings.ENDPOINT, ask_model=ask_model)
        trials = len(resumes) * len(setup.edits)
        context = {
            "title": "New placebo audit",
            "form": form,
            "setup": setup,
            "resumes": len(resumes),
            "trials": trials,
            "calls": setup.calls(trials),
            "fewest": FEWEST_RESUMES,
        }
        return self.page(request, "stability/new_audit.html", context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        audit = found(Audit.objects.all(), object_id)
        if request.method == "POST":
            if "stop" in request.POST:
                audits.stop(audit)
            else:
                audits.go_on(audit)
                _log(log.Action.RESUMED_AUDIT, permissions.user_of(request), audit)
                tasks.wake(STABILITY)
            return redirect(ONE_AUDIT, audit.pk)
        context = {"title": str(audit), "audit": audit, "progress": audits.progress(audit)}
        if audit.state != Audit.State.RUNNING:
            context |= report_context(audits.report_of(audit))
        return self.page(request, "stability/audit.html", context)

    def download_view(self, request: HttpRequest, audit_id: str, format: str) -> HttpResponse:
        if format not in ("html", "json"):
            raise BadRequest
        report = audits.report_of(found(Audit.objects.all(), audit_id))
        response = (
            JsonResponse(to_json(report)) if format == "json" else HttpResponse(standalone_html(report))
        )
        response["Content-Disposition"] = content_disposition_header(True, f"audit-{audit_id}.{format}") or ""
        return response


def _log(action: log.Action, user: User, audit: Audit) -> None:
    """Logs the applicants too, because an audit sends their resumes to the model server."""
    audited = Upload.objects.filter(resume__in=audit.resumes.values("resume"))
    log.record(action, user, applications=audited.values_list("application", flat=True), audit=audit.pk)
