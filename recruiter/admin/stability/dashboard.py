from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from extraction.claims import Kind
from recruiter.admin.base import RecordAdmin
from recruiter.display import kinds
from recruiter.stability import model_checks
from recruiter.stability.dashboard import WEEKS, Rate, dashboard

_DISCARDS = {
    "not-found": "Not in the resume",
    "wrong-role": "Not that kind of fact",
    "no-entry": "Names no job or degree",
    "unsupported": "Too little support",
}


class DashboardAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("", self.admin_site.admin_view(self.dashboard_view), name="stability_summary_changelist")
        ]

    def dashboard_view(self, request: HttpRequest) -> HttpResponse:
        figures = dashboard()
        # One scale for every flag rate, so that the tables can be compared by eye.
        most = max(
            (rate.share for rate in (*figures.by_kind, *figures.by_model, *figures.by_week)), default=0
        )
        context = {
            "title": "Stability",
            "weeks": WEEKS,
            "figures": figures,
            "by_kind": _bars(figures.by_kind, most, lambda kind: kinds.LABELS[Kind(kind)]),
            "by_model": _bars(figures.by_model, most, lambda model: model or "spaCy alone"),
            "by_week": _bars(figures.by_week, most, lambda monday: f"From {monday.day} {monday:%b %Y}"),
            "discards": _bars(figures.discards, 1, lambda code: _DISCARDS.get(code, code)),
            "every": settings.SPOT_CHECK_EVERY,
            "connected": settings.ENDPOINT is not None,
            "check": model_checks.latest(),
            "alarm": model_checks.alarm(),
        }
        return self.page(request, "stability/dashboard.html", context)


def _bars(rates: Sequence[Rate], scale: float, label: Callable[[Any], str]) -> list[tuple[str, Rate, float]]:
    return [(label(rate.label), rate, rate.share / (scale or 1)) for rate in rates]
