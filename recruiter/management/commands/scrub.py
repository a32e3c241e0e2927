from typing import Any

from django.core.management import BaseCommand, CommandError

from recruiter.management.installation import require_running
from recruiter.privacy import scrubbing


class Command(BaseCommand):
    help = "Take erased rows out of Postgres's own files. Each table is locked while it is rewritten."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        require_running()
        try:
            whole = scrubbing.scrub()
        except scrubbing.ScrubError as error:
            raise CommandError(f"The scrub did not finish. {error}") from error
        self.stdout.write("The tables and their indexes were rewritten.")
        if not whole:
            self.stderr.write("Old statistics and the write-ahead log were left: that takes a superuser.")
