from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from recruiter.accounts import invitations
from recruiter.models import log
from recruiter.privacy import retention
from recruiter.service import backups, database
from recruiter.service.children import ServiceError
from recruiter.webhooks import deliveries


class Command(BaseCommand):
    help = "Fill an empty installation from a backup. Verbatim must not be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"No such file: {file}.")
        try:
            with database.owned():
                contents = backups.restore(file)
                database.migrate()
                overdue = retention.put_off()
                paused = deliveries.hold_after_restore()
                ended = invitations.expire_all()
                log.record(log.Action.RESTORED, resumes=contents.resumes)
        except (ServiceError, backups.BackupError) as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error.strerror}.") from error
        self.stdout.write(f"Restored the database and {contents.resumes} resumes.")
        if overdue:
            self.stderr.write(
                f"Applications past their retention period: {overdue}. They are erased in 24 hours, "
                "unless an admin sets a legal hold or a longer period under Retention."
            )
        if paused:
            self.stderr.write(
                f"Webhooks that are now paused: {paused}. An admin ends each pause under Webhooks. "
                "What was waiting in the backup is sent only if an admin chooses Send again."
            )
        if ended:
            self.stderr.write(f"Invitations that were ended: {ended}. Each Team page can make new links.")
        if contents.missing:
            ids = ", ".join(map(str, contents.missing))
            self.stderr.write(f"The backup has no sound original of these resumes: {ids}.")
