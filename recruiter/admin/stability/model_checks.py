from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin
from recruiter.models import ModelCheck, log
from recruiter.queues import STABILITY
from recruiter.stability import model_checks

SHOWN = 30


class ModelCheckAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("", self.admin_site.admin_view(self.checks_view), name="stability_modelcheck_changelist")
        ]

    def checks_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            self._act(request)
            return redirect(request.path)
        checks = list(ModelCheck.objects.select_related("accepted_by", "job")[:SHOWN])
        context: dict[str, Any] = {
            "title": "Model checks",
            "server": settings.ENDPOINT and settings.ENDPOINT.server,
            "models": settings.ENDPOINT and settings.ENDPOINT.models,
            "hours": settings.CANARY_HOURS,
            "checks": checks,
            "unfinished": any(check.finished_at is None for check in checks),
            "alarm": model_checks.alarm(),
            "baseline": model_checks.baseline(),
        }
        return self.page(request, "stability/model_checks.html", context)

    def _act(self, request: HttpRequest) -> None:
        if "accept" in request.POST:
            check = model_checks.alarm()
            if check and str(check.pk) == request.POST["accept"]:
                model_checks.accept(permissions.user_of(request), check)
                log.record(log.Action.ACCEPTED_CHECK, permissions.user_of(request), check=check.pk)
            else:
                messages.warning(request, "Nothing was accepted: the checks have changed meanwhile.")
        elif settings.ENDPOINT and request.POST.get("reason") in ModelCheck.Reason.values:
            model_checks.request(ModelCheck.Reason(request.POST["reason"]))
            tasks.wake(STABILITY)
        else:
            raise BadRequest
