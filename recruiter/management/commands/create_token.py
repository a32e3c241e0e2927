from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from recruiter.accounts import tokens
from recruiter.management.installation import require_running


class Command(BaseCommand):
    help = "Print a new API token, which acts as this user."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--name", default="", help="what the token is for")
        parser.add_argument("--read-only", action="store_true", help="the token can change nothing")

    def handle(self, *, username: str, name: str, read_only: bool, **options: Any) -> None:
        require_running()
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(f"No account has the username {username}.")
        if not user.is_active:
            raise CommandError(f"The account {username} is deactivated.")
        form = tokens.TokenForm({"name": name})
        if name and not form.is_valid():
            raise CommandError(f"--name: {form.errors['name'][0]}")
        try:
            self.stdout.write(tokens.make(user, name.strip(), read_only=read_only))
        except tokens.NameTaken as error:
            raise CommandError(error) from error
