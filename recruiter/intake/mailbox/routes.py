"""Which opening a message is for."""

from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from recruiter.intake.mailbox import schedule
from recruiter.intake.mailbox.messages import Fetched
from recruiter.models import MailRoute, Opening, log

INBOX = "INBOX"


class RouteTaken(Exception):
    pass


class Destination(NamedTuple):
    opening: Opening | None
    why_waiting: str = ""


def folders() -> list[str]:
    """The inbox comes last, since Gmail shows a labelled message there too."""
    routed = MailRoute.objects.exclude(folder__in=["", INBOX]).order_by("folder")
    return [*routed.values_list("folder", flat=True), INBOX]


def destination(message: Fetched, folder: str) -> Destination:
    """A folder outranks an address, since someone chose it. The inbox takes only what has no plus-address."""
    tags = _tags(message.delivered_to) or _tags(message.addressed_to)
    by_tag = folder == INBOX and tags
    routes = MailRoute.objects.filter(tag__in=tags) if by_tag else MailRoute.objects.filter(folder=folder)
    match [route.opening for route in routes.select_related("opening")]:
        case [] if tags:
            return Destination(None, f"No opening has the address with +{tags[0][:64]}.")
        case []:
            return Destination(None, "It names no opening.")
        case [opening] if not opening.takes_applications:
            return Destination(opening, "Its opening was closed.")
        case [opening] if message.is_automatic_reply:
            return Destination(opening, "It is an automatic reply or a bounce.")
        case [opening]:
            return Destination(opening)
    return Destination(None, "It is addressed to several openings.")


@transaction.atomic
def change(user: User, opening: Opening, *, tag: str, folder: str | None = None) -> None:
    """With no `folder`, the opening keeps the one that it has."""
    values = {"tag": tag} if folder is None else {"tag": tag, "folder": folder}
    try:
        MailRoute.objects.update_or_create(opening=opening, defaults=values)
    except IntegrityError as error:
        what = "folder" if "one_opening_a_folder" in str(error) else "address"
        raise RouteTaken(f"Another opening has this {what}.") from error
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, fields=["mail_route"])
    if folder:
        schedule.check_now()


def _tags(addresses: list[str]) -> list[str]:
    assert settings.MAILBOX
    start, _, end = settings.MAILBOX.address_with("\n").partition("\n")
    ours = (each for each in addresses if each.startswith(start) and each.endswith(end))
    return [tag for each in ours if (tag := each.removeprefix(start).removesuffix(end))]
