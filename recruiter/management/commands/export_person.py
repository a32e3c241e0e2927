import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from recruiter.management.installation import require_running
from recruiter.management.people import person_named
from recruiter.privacy import bundle


class Command(BaseCommand):
    help = "Write all that is kept of one person to a ZIP, for an access request."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("person", metavar="PERSON", help="an id, a name or an email address")
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, person: str, file: Path, **options: Any) -> None:
        require_running()
        found = person_named(person)
        try:
            descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            raise CommandError(f"{file} cannot be created: {error.strerror}.") from error
        try:
            with os.fdopen(descriptor, "wb") as output:
                bundle.write(None, found, output)
        except OSError as error:
            file.unlink()
            raise CommandError(f"Nothing was exported: {error.strerror}.") from error
        self.stdout.write(
            f"Wrote {file}. Read it before you send it: notes and emails may name other people."
        )
