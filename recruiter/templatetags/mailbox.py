from typing import Any

from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.utils.text import slugify

from recruiter.accounts import permissions
from recruiter.models import MailRoute, Opening

register = template.Library()


@register.filter
def address(route: MailRoute) -> str:
    return settings.MAILBOX.address_with(route.tag) if settings.MAILBOX and route.tag else ""


@register.inclusion_tag("openings/_email.html")
def mail_settings(opening: Opening, user: User) -> dict[str, Any]:
    suggestion = slugify(opening.name)[:30].strip("-_") or str(opening.pk)
    return {
        "opening": opening,
        "route": MailRoute.objects.filter(opening=opening).first(),
        "suggestion": suggestion,
        "example": address(MailRoute(tag=suggestion)),
        "is_admin": permissions.is_admin(user),
    }
