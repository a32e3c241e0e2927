"""Controls that any page with applicants can show, without its view knowing what they need."""

from typing import Any

from django import template

from recruiter.accounts import permissions
from recruiter.accounts.names import name_of
from recruiter.applicants import people
from recruiter.models import Opening, Stage

register = template.Library()
register.filter("name", name_of)


@register.simple_tag
def stages() -> list[Stage]:
    return list(Stage)


@register.inclusion_tag("triage/_share.html")
def share_menu(opening: Opening, include: str) -> dict[str, Any]:
    """`include` is a CSS selector for the `application` inputs."""
    return {"opening": opening, "include": include}


@register.inclusion_tag("people/_suggestions.html", takes_context=True)
def merge_suggestions(context: template.RequestContext, opening: Opening) -> dict[str, Any]:
    found = people.suggestions(permissions.user_of(context.request), opening.applications.all())
    return {"opening": opening, "count": len(found)}
