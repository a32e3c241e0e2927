"""The append-only log of who viewed, decided, exported or changed what. It holds ids, and never a name."""

import re
from collections.abc import Iterable

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Now

from recruiter.models.actions import Action
from recruiter.models.openings import Opening

__all__ = ["Action", "Event", "record"]

Detail = int | str | list[int] | list[str] | None

_CODE = re.compile(r"[a-z0-9_.-]{1,60}|[A-Z0-9_]{1,80}")
_LABELS = dict(Action.choices)


class Event(models.Model):
    """A line of the log. A trigger refuses to change or delete it, so no foreign key may cascade here."""

    at = models.DateTimeField("time", db_default=Now(), db_index=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, null=True, db_constraint=False, related_name="+"
    )
    action = models.CharField(max_length=40)  # an `Action`
    opening = models.ForeignKey(Opening, models.DO_NOTHING, null=True, db_constraint=False, related_name="+")
    applications = ArrayField(models.BigIntegerField(), default=list)
    resume = models.BigIntegerField(null=True, db_index=True)
    details = models.JSONField(default=dict)

    class Meta:
        app_label = "privacy"  # whose migrations made the table
        ordering = ["-id"]
        verbose_name = "logged event"
        # A short list of pending entries, because the insert that overflows it does the tidying.
        indexes = [GinIndex(fields=["applications"], name="event_applications", gin_pending_list_limit=64)]

    def __str__(self) -> str:
        return f"Event {self.pk}"

    @property
    def label(self) -> str:
        return str(_LABELS.get(self.action, self.action))


def record(
    action: Action,
    user: User | None = None,
    *,
    opening: int | None = None,
    applications: Iterable[int] = (),
    resume: int | None = None,
    **details: Detail,
) -> None:
    """One INSERT. With no user, it was a command or Verbatim itself.

    Details are ids, figures and codes. Nothing can be taken out of the log again, so text is refused.
    """
    for name, detail in details.items():
        values = detail if isinstance(detail, list) else [detail]
        if any(isinstance(each, str) and not _CODE.fullmatch(each) for each in values):
            raise ValueError(f"The log takes ids and codes, and {name} is neither.")
    Event.objects.create(
        action=action,
        user=user,
        opening_id=opening,
        applications=sorted(set(applications)),
        resume=resume,
        details=details,
    )
