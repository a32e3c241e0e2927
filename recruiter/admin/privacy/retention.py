"""Each opening's retention period and legal hold."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin
from recruiter.privacy import retention
from recruiter.privacy.models import LONGEST_PERIOD, Retention


class RetentionForm(forms.Form):
    days = forms.IntegerField(required=False, min_value=1, max_value=LONGEST_PERIOD)
    legal_hold = forms.BooleanField(required=False)
    agreed = forms.IntegerField(required=False)  # to how many applications being erased at once
    was = forms.CharField(required=False)  # the setting that the page showed


class RetentionAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.openings_view), name="privacy_retention_changelist"),
            path("<int:opening_id>/", view(self.opening_view), name="privacy_retention_change"),
        ]

    def openings_view(self, request: HttpRequest) -> HttpResponse:
        openings = permissions.openings(permissions.user_of(request)).select_related("retention")
        return self.page(request, "admin/privacy/openings.html", {"title": "Retention", "openings": openings})

    @transaction.atomic
    def opening_view(self, request: HttpRequest, opening_id: int) -> HttpResponse:
        user = permissions.user_of(request)
        opening = get_object_or_404(permissions.openings(user).select_for_update(no_key=True), pk=opening_id)
        now = Retention.objects.filter(opening=opening).values("days", "legal_hold").first()
        form = RetentionForm(request.POST if request.method == "POST" else None, initial=dict(now or {}))
        shown = f"{now['days']} {now['legal_hold']}" if now else "unset"
        context: dict[str, Any] = {"title": f"Retention for {opening}", "form": form, "was": shown}
        if form.is_valid():
            if form.cleaned_data["was"] not in ("", shown):
                problem = "Not saved: another admin changed this meanwhile. These are the settings now."
                self.message_user(request, problem, messages.ERROR)
                return redirect(request.path)
            days, held, agreed = (form.cleaned_data[each] for each in ("days", "legal_hold", "agreed"))
            # A slip such as 18 for 180, or lifting a hold, would otherwise erase people within seconds.
            context["at_once"] = retention.expired(opening, days).count() if days and not held else 0
            if context["at_once"] <= (agreed or 0):
                retention.change(user, opening, days=days, legal_hold=held)
                self.message_user(request, f"Retention for {opening} was saved.")
                return redirect("admin:privacy_retention_changelist")
        return self.page(request, "admin/privacy/retention.html", context)
