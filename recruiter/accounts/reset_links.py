"""Links with which someone sets a new password. One works until it is used, they log in, or a day is over."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.db.models.functions import Now
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from recruiter.models import Event, log

logger = logging.getLogger(__name__)

ONE_EMAIL_IN = timedelta(minutes=5)


def make(account: User, *, by: User | None) -> str:
    """Returns the link's path."""
    log.record(log.Action.MADE_RESET_LINK, by, account=account.pk)
    encoded = urlsafe_base64_encode(str(account.pk).encode())
    return reverse("reset-password", args=[encoded, default_token_generator.make_token(account)])


def send(address: str) -> None:
    """Says nothing of what happened, so that the form cannot tell a stranger who has an account."""
    lately = Event.objects.filter(action=log.Action.MADE_RESET_LINK, at__gt=Now() - ONE_EMAIL_IN, user=None)
    for account in User.objects.filter(email__iexact=address, is_active=True):
        # A password would let them in after the provider has shut them out.
        if account.identities.exists() and not account.has_usable_password():
            continue
        if lately.filter(details__account=account.pk).exists():
            continue
        # Never from the request's Host header, which the sender chooses.
        context = {"account": account, "link": settings.PUBLIC_URL + make(account, by=None)}
        text = render_to_string("accounts/reset_email.txt", context)
        try:
            send_mail("Reset your Verbatim password", text, None, [account.email])
        except OSError:
            logger.exception("The mail server did not take the reset link for account %s", account.pk)
