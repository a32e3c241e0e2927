"""How far each erasure has got."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from recruiter.admin.base import RecordAdmin
from recruiter.privacy import scrubbing
from recruiter.privacy.models import Erasure


class ErasureAdmin(RecordAdmin):
    list_display = ["at", "erased_person", "cause", "files", "database"]
    list_display_links = None
    list_filter = ["at"]
    change_list_template = "admin/privacy/erasures.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Erasure]:
        return Erasure.objects.select_related("erased_by", "expired_in").prefetch_related("leftovers")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        context = {
            "title": "Erasures",
            "private": settings.PRIVATE_DATABASE,
            "small": scrubbing.is_small,
            "hour": settings.SCRUB_HOUR,
        }
        return super().changelist_view(request, context)

    @admin.display(description="Person")
    def erased_person(self, erasure: Erasure) -> int | None:
        """These ids are erased again after a restore. Someone who expired may still be applying elsewhere."""
        return None if erasure.expired_in else erasure.person

    @admin.display
    def cause(self, erasure: Erasure) -> str:
        if erasure.expired_in:
            return f"Expired in {erasure.expired_in}"
        if erasure.person is None and erasure.erased_by is None:
            return "Expired in the mailbox"
        return f"Erased by {erasure.erased_by or 'a command'}"

    @admin.display
    def files(self, erasure: Erasure) -> str:
        problems = sorted(each.problem for each in erasure.leftovers.all())
        return f"{len(problems)} still to delete. {problems[-1]}" if problems else "Deleted"

    @admin.display
    def database(self, erasure: Erasure) -> str:
        return f"Deleted, not yet scrubbed. {erasure.scrub_problem}" if erasure.scrub_due_at else "Scrubbed"
