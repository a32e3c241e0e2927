from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin
from recruiter.admin.mailbox import mailbox_status
from recruiter.models import Pause, log
from recruiter.processing import pauses
from recruiter.service import status


class StatusAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.status_view), name="recruiter_heartbeat_changelist")]

    def status_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            self._act(request)
            return redirect(request.path)
        pause = pauses.current()
        context = {
            "title": "Status",
            "depths": status.depths(),
            "heartbeats": status.heartbeats(),
            "models": settings.ENDPOINT and settings.ENDPOINT.models,
            "pause": pause,
            "switched_off": pause and pause.cause == Pause.Cause.ADMIN,
            **mailbox_status(),
        }
        return self.page(request, "admin/status.html", context)

    def _act(self, request: HttpRequest) -> None:
        user = permissions.user_of(request)
        match request.POST.get("runs"):
            case "pause":
                pauses.switch(paused=True)
                log.record(log.Action.PAUSED_MODEL, user)
            case "resume":
                pauses.switch(paused=False)
                log.record(log.Action.RESUMED_MODEL, user)
            case "try":
                pauses.try_now()
            case _:
                raise BadRequest
        tasks.sweep()
