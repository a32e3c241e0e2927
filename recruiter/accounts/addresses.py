"""An account that has no email address gets one by a link that is sent to it."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.db.models.functions import Now

from recruiter.accounts import mail
from recruiter.accounts.reset_links import ONE_EMAIL_IN
from recruiter.models import Event, log

WORKS_FOR = timedelta(days=1)


class AddressError(Exception):
    """Its message is for the person who asked."""


def ask_to_confirm(user: User, address: str) -> None:
    asked = Event.objects.filter(user=user, action=log.Action.ASKED_TO_CONFIRM_EMAIL)
    if asked.filter(at__gt=Now() - ONE_EMAIL_IN).exists():
        raise AddressError("A link was sent a moment ago. You can ask for another after five minutes.")
    context = {"account": user, "token": signing.dumps(address, salt=_salt(user))}
    try:
        mail.send(address, "Confirm your address for Verbatim", "sharing/address_email.txt", context)
    except mail.NotSent as error:
        raise AddressError(f"No link was sent. {error}") from error
    log.record(log.Action.ASKED_TO_CONFIRM_EMAIL, user)


def offered(user: User, token: str) -> str:
    try:
        return str(signing.loads(token, salt=_salt(user), max_age=WORKS_FOR))
    except signing.BadSignature:
        raise AddressError("That link has expired, or it is for another account.") from None


@transaction.atomic
def confirm(user: User, token: str) -> None:
    """It never replaces an address: whoever found a browser logged in could then reset the password."""
    address = offered(user, token)
    if User.objects.filter(email__iexact=address).exclude(pk=user.pk).exists():
        raise AddressError("Another account has this address. Ask an admin to move it.")
    if not User.objects.filter(pk=user.pk, email="").update(email=address):
        raise AddressError("Your account has an address already. An admin can change it.")
    log.record(log.Action.CHANGED_ACCOUNT, user, account=user.pk, fields=["email"])


def _salt(user: User) -> str:
    return f"recruiter.addresses.{user.pk}"
