"""Django's own command, which also lifts the account's lock and leaves an event in the log."""

from getpass import getuser
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from recruiter.accounts import throttling
from recruiter.models import log


class Command(changepassword.Command):
    def handle(self, *args: Any, **options: Any) -> str | None:
        message = super().handle(*args, **options)
        account = User.objects.get(username=options["username"] or getuser())
        throttling.unlock(account)
        log.record(log.Action.CHANGED_ACCOUNT, account=account.pk, fields=["password"])
        return message
