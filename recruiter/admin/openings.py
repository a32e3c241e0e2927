from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from recruiter.accounts import permissions
from recruiter.admin.base import LogsChanges, RecordAdmin
from recruiter.models import Opening, log


class OpeningAdmin(LogsChanges, RecordAdmin):
    list_display = ["name", "created_by", "created_at"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Opening]:
        return permissions.openings(permissions.user_of(request)).select_related("created_by")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        log.record(log.Action.CHANGED_OPENING, permissions.user_of(request), opening=pk, **details)

    def save_model(self, request: HttpRequest, obj: Opening, form: Any, change: bool) -> None:
        if not change:
            obj.created_by = permissions.user_of(request)
        obj.save()
