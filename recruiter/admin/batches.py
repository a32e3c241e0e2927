"""Bulk upload, with the same ledger that recruiters see."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from recruiter.accounts import permissions, teams
from recruiter.admin.base import RecordAdmin, found
from recruiter.display.progress import ledger_context
from recruiter.intake import ledger, receiving
from recruiter.intake.forms import UploadForm
from recruiter.models import Batch, log


class BulkUploadForm(UploadForm):
    opening = forms.CharField(
        max_length=200, widget=forms.TextInput({"list": "openings", "autocomplete": "off"})
    )


class BatchAdmin(RecordAdmin):
    list_display = ["__str__", "what", "sent_by", "sent_at", "files"]
    list_filter = ["opening"]
    list_per_page = 25

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return permissions.batches(permissions.user_of(request)).select_related("opening", "sent_by")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    @admin.display
    def what(self, batch: Batch) -> str:
        return ledger.title_of(batch)

    @admin.display
    def files(self, batch: Batch) -> str:
        return str(ledger.tally_of(batch))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        user = permissions.user_of(request)
        form = BulkUploadForm(request.POST, request.FILES) if request.method == "POST" else BulkUploadForm()
        if form.is_valid():
            opening = teams.opening_named(user, form.cleaned_data["opening"])
            batch = receiving.receive_uploaded(opening, form.named_files(), sent_by=user)
            return redirect("admin:recruiter_batch_change", batch.pk)
        context = {
            "title": "Bulk upload",
            "form": form,
            "openings": permissions.openings(user),
            "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        }
        return self.page(request, "admin/bulk_upload.html", context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        batch = found(self.get_queryset(request), object_id)
        polled, user = "HX-Request" in request.headers, permissions.user_of(request)
        if not polled:
            log.record(log.Action.VIEWED_LEDGER, user, opening=batch.opening_id, batch=batch.pk)
        template = "ledger/_ledger.html" if polled else "admin/ledger.html"
        return self.page(request, template, {"title": str(batch), **ledger_context(request, batch)})
