"""The log, for reading."""

import re
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.timezone import localtime

from recruiter.admin.base import RecordAdmin
from recruiter.models import Event
from recruiter.models.actions import Action, Category

MOST_IDS_LISTED = 5
_SEARCH = re.compile(r"(application|resume|person|account)?\s*(\d{1,18})", re.ASCII)


class CategoryFilter(admin.SimpleListFilter):
    title = parameter_name = "category"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(each.value, str(each.label)) for each in Category]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        chosen = self.value()
        return queryset.filter(action__startswith=f"{chosen}.") if chosen in Category.values else queryset


class ActionFilter(admin.SimpleListFilter):
    """Shown once a category is chosen, since all the actions together would fill the page."""

    title = parameter_name = "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        within = f"{request.GET.get('category')}."
        shown = (each for each in Action if each.startswith(within) or each == self.value())
        return [(each.value, str(each.label)) for each in shown]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        return queryset.filter(action=self.value()) if self.value() in Action.values else queryset


class EventAdmin(RecordAdmin):
    list_display = ["time", "who", "did", "opening", "about"]
    list_filter = [CategoryFilter, ActionFilter, "at", "user", "opening"]
    list_select_related = ["user", "opening"]
    fields = ["time", "who", "did", "opening", "applications", "resume", "details"]
    search_fields = ["applications"]
    change_list_template = "admin/privacy/events.html"
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Logged events"})

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Event], search_term: str
    ) -> tuple[QuerySet[Event], bool]:
        if not search_term.strip():
            return queryset, False
        asked = _SEARCH.fullmatch(search_term.strip().lower())
        if not asked:
            messages.warning(request, "The log holds no names. Search for an id, as in application 12.")
            return queryset.none(), False
        pk = int(asked[2])
        about = {
            "application": Q(applications__contains=[pk]),
            "resume": Q(resume=pk),
            "person": Q(details__person=pk) | Q(details__people__contains=[pk]),
            "account": Q(details__account=pk) | Q(details__accounts__contains=[pk]),
        }
        return queryset.filter(about[asked[1] or "application"]), False

    @admin.display
    def time(self, event: Event) -> str:
        return f"{localtime(event.at):%Y-%m-%d %H:%M:%S %Z}"

    @admin.display
    def who(self, event: Event) -> str:
        return event.user.username if event.user else "Verbatim or a command"

    @admin.display
    def did(self, event: Event) -> str:
        return event.label

    @admin.display
    def about(self, event: Event) -> str:
        several = "applications" if len(event.applications) > 1 else "application"
        parts = {several: event.applications, "resume": event.resume, **event.details}
        return "; ".join(
            f"{name.replace('_', ' ')} {_listed(value)}"
            for name, value in parts.items()
            if value not in (None, [])
        )


def _listed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, list):
        return str(value)
    more = len(value) - MOST_IDS_LISTED
    return ", ".join(map(str, value[:MOST_IDS_LISTED])) + (f" and {more:,} more" if more > 0 else "")
