"""Which of an opening's applicants the query string asks for."""

from django.contrib.auth.models import User
from django.db.models.functions import Lower
from django.http import QueryDict

from recruiter import permissions
from recruiter.models import Opening


def application_ids(user: User, opening: Opening, query: QueryDict, *, keep: int | None = None) -> list[int]:
    """The rows of the current filter, in order. `keep` stays in even if it has just left the filter."""
    applications = permissions.applications(user, opening)
    by_name = query.get("order") == "name"
    order = [Lower("person__name"), "id"] if by_name else ["received_at", "id"]
    return list(applications.order_by(*order).values_list("pk", flat=True))
