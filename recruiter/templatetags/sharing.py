"""What the grid and the resume page show of sharing, without their views knowing what it needs."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from django import template
from django.conf import settings
from django.utils.safestring import SafeString

from recruiter.accounts import permissions
from recruiter.applicants import replies
from recruiter.display import sharing
from recruiter.grid.rows import Row
from recruiter.models import Application, ManagerAnswer, Opening, Share

register = template.Library()
register.filter("cover_message", sharing.message_of)


@register.simple_tag
def sends_email() -> bool:
    return bool(settings.SENDS_EMAIL)


@register.simple_tag(takes_context=True)
def team_marks(
    context: template.RequestContext, opening: Opening, rows: Sequence[Row], recruits: bool
) -> dict[int, SafeString]:
    """Each row's markup, made here since a template for each row would slow the grid."""
    user, ids = permissions.user_of(context.request), [row.application.pk for row in rows]
    return {
        pk: SafeString("".join(f'<span class="team-mark {m.kind}">{escape(m.text)}</span> ' for m in own))
        for pk, own in sharing.marks(user, opening, ids, recruits=recruits).items()
    }


@register.filter
def of(marks: Mapping[int, SafeString], application: int) -> str:
    return marks.get(application, "")


@register.inclusion_tag("sharing/_replies_button.html", takes_context=True)
def replies_button(context: template.RequestContext, opening: Opening) -> dict[str, Any]:
    user = permissions.user_of(context.request)
    unread = replies.unread_among(permissions.notes(user, opening), user).count()
    shown = unread or Share.objects.filter(manager__opening=opening).exists()
    return {"opening": opening, "unread": unread, "shown": shown}


@register.inclusion_tag("sharing/_asked.html", takes_context=True)
def asked_of_manager(context: template.RequestContext, opening: Opening) -> dict[str, Any]:
    own = Share.objects.filter(manager__opening=opening, manager__user=permissions.user_of(context.request))
    waiting = replies.unanswered(own)
    latest = waiting.exclude(message="").order_by("-shared_at").values("pk")[:1]
    return {
        "opening": opening,
        "waiting": waiting.count(),
        "covers": sharing.covers(own.filter(pk__in=latest)),
    }


@register.inclusion_tag("sharing/_answer_menu.html", takes_context=True)
def answer_menu(context: template.RequestContext, application: Application) -> dict[str, Any]:
    user = permissions.user_of(context.request)
    own = application.shares.filter(manager__user=user)
    if not own.exists():
        return {}
    standing = replies.standing_answers(application.notes.filter(written_by=user)).get(application.pk, [])
    return {
        "application": application,
        "covers": sharing.covers(own),
        "own": next(iter(standing), None),
        "choices": list(ManagerAnswer),
        "csrf_token": context.get("csrf_token"),
    }
