"""The append-only log of who viewed, decided, exported or changed what."""

import re
from collections.abc import Iterable

from django.contrib.auth.models import User

from recruiter.privacy.actions import Action
from recruiter.privacy.models import Event

__all__ = ["Action", "record"]

Detail = int | str | list[int] | list[str] | None

_CODE = re.compile(r"[a-z0-9_.-]{1,60}|[A-Z0-9_]{1,80}")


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
