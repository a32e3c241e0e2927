"""Controls that any page with applicants can show, without its view knowing what they need."""

from typing import Any

from django import template
from django.contrib.auth.models import User

from recruiter import people, permissions, teams
from recruiter.models import Opening, Stage

register = template.Library()


@register.simple_tag
def stages() -> list[Stage]:
    return list(Stage)


@register.inclusion_tag("triage/_share.html")
def share_menu(opening: Opening, include: str = "") -> dict[str, Any]:
    """`include` is a CSS selector for the `application` inputs, where the menu is not in their form."""
    return {"opening": opening, "managers": teams.managers(opening), "include": include}


@register.inclusion_tag("people/_suggestions.html", takes_context=True)
def merge_suggestions(context: template.RequestContext, opening: Opening) -> dict[str, Any]:
    found = people.suggestions(permissions.user_of(context.request), opening.applications.all())
    return {"opening": opening, "count": len(found)}


@register.filter
def name(user: User) -> str:
    return user.get_full_name() or user.username
