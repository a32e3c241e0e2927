from django.db.models import QuerySet
from django.http import HttpRequest

from recruiter.accounts import permissions
from recruiter.admin.base import ApplicantsAdmin
from recruiter.models import Decision


class DecisionAdmin(ApplicantsAdmin):
    list_display = ["decided_at", "decided_by", "action", "kind", "value", "resume"]
    list_filter = ["action", "decided_by"]
    fields = ["decided_at", "decided_by", "action", "kind", "value", "note", "resume", "undoes"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        decisions = Decision.objects.filter(resume__in=permissions.resumes(permissions.user_of(request)))
        return decisions.select_related("decided_by", "resume")
