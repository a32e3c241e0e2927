from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from recruiter.accounts import permissions
from recruiter.models import log


class RecordAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Open to every admin, and read-only: records change through intake and review, never through a form."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return render(
            request, template, {**self.admin_site.each_context(request), "opts": self.opts, **context}
        )

    def log_view(self, request: HttpRequest, *, resume: int | None = None) -> None:
        """Logs that the user viewed a page that shows applicants' data."""
        page = self.opts.model_name
        log.record(log.Action.VIEWED_IN_ADMIN, permissions.user_of(request), resume=resume, page=page)


class ApplicantsAdmin(RecordAdmin):
    """Records that hold applicants' data, so that looking at them is logged."""

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        self.log_view(request)
        return super().get_changelist_instance(request)

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        record = kwargs["obj"]
        self.log_view(request, resume=getattr(record, "resume_id", record.pk))
        return super().render_change_form(request, context, *args, **kwargs)


class LogsChanges(admin.ModelAdmin):  # type: ignore[type-arg]
    """Django's own history of changes can be edited, and holds names. This adds each to the log."""

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        raise NotImplementedError

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        self.record_change(request, obj.pk, change="added")
        return super().log_addition(request, obj, message)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if not add:
            fields = form.changed_data + ["teams"] * any(each.has_changed() for each in formsets or ())
            # The form that sets a password has a user in place of an instance.
            record = getattr(form, "instance", None) or form.user
            self.record_change(request, record.pk, fields=fields)
        return super().construct_change_message(request, form, formsets, add)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for record in queryset:
            self.record_change(request, record.pk, change="deleted")
        return super().log_deletions(request, queryset)


def found(among: QuerySet[Any], pk: str) -> Any:
    """The object with this id, or a 404. The admin's routes take any text as an id."""
    if not pk.isdecimal():
        raise Http404
    return get_object_or_404(among, pk=pk)
