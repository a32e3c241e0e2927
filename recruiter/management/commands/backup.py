from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from recruiter.models import log
from recruiter.service import backups, database
from recruiter.service.children import ServiceError


class Command(BaseCommand):
    help = "Write the database and the files into one ZIP, whether Verbatim is running or not."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Name a new file.")
        if settings.PRIVATE_DATABASE and not settings.DATA_FOLDER.cluster.exists():
            raise CommandError(f"There is no installation in {settings.DATA_FOLDER.path}.")
        try:
            with database.available():
                contents = backups.back_up(file)
                log.record(log.Action.BACKED_UP, resumes=contents.resumes)
        except (ServiceError, backups.BackupError) as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"No backup was made: {error.strerror}.") from error
        self.stdout.write(f"Backed up the database and {contents.resumes} resumes to {file}.")
        if contents.missing:
            ids = ", ".join(map(str, contents.missing))
            raise CommandError(f"The originals of these resumes are missing or damaged: {ids}.")
