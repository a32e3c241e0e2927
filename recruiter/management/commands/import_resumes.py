import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from recruiter.accounts import teams
from recruiter.accounts.forms import OpeningForm
from recruiter.intake import ledger, receiving
from recruiter.intake.unpacking import Incoming, is_system_file, label, unpack
from recruiter.management.installation import require_running
from recruiter.models import Batch, Opening, Outcome, Role
from recruiter.processing import pauses


class Command(BaseCommand):
    help = "Send files, folders, ZIPs and emails to an opening of a running installation."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--opening", required=True, metavar="NAME", help="created if there is none")
        parser.add_argument(
            "--recruiter",
            action="append",
            default=[],
            metavar="USERNAME",
            help="put this account on the opening's team; with no team, only admins see it",
        )
        parser.add_argument("--wait", action="store_true", help="until files and model runs have all ended")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    def handle(
        self, *, opening: str, recruiter: list[str], wait: bool, paths: list[Path], **options: Any
    ) -> None:
        if missing := [str(path) for path in paths if not path.exists()]:
            raise CommandError(f"No such file or folder: {', '.join(missing)}. Nothing was imported.")
        files = [each for path in paths for each in _files_in(path)]
        if not files:
            raise CommandError("There are no files in these folders.")
        require_running()
        accounts = User.objects.filter(username__in=recruiter, is_active=True)
        if unknown := sorted(set(recruiter) - {each.username for each in accounts}):
            raise CommandError(f"No active account is named {', '.join(unknown)}. Nothing was imported.")
        target = _opening(opening)
        if not target.takes_applications:
            self.stderr.write(f"“{target}” is {target.status}, and stays so. The files are added to it.")
        for account in accounts:
            teams.set_role(target, account, Role.RECRUITER)
        batch = receiving.receive(target, chain.from_iterable(_read(*each) for each in files))
        if wait:
            self._wait_for(batch)
        for upload in ledger.lines(batch).filter(outcome=Outcome.REFUSED):
            self.stderr.write(f"{upload.name}: {upload.reason or upload.resume.reason}")
        self.stdout.write(str(ledger.tally(batch.uploads.all())))

    def _wait_for(self, batch: Batch) -> None:
        told = None
        with tqdm(total=batch.uploads.count(), unit="file", disable=None, leave=False) as progress:
            while (tally := ledger.tally(batch.uploads.all())).busy:
                pause = pauses.current() if tally.model_runs else None
                if pause and str(pause) != told:
                    told = str(pause)
                    progress.write(f"Waiting for model runs, which are paused. {pause}", file=sys.stderr)
                progress.set_postfix_str(f"{tally.model_runs} model runs to come" if tally.model_runs else "")
                progress.update(tally.ended - progress.n)
                time.sleep(1 if tally.waiting > 20 else 0.2)  # counting takes time from the workers


def _opening(name: str) -> Opening:
    try:
        name = OpeningForm.base_fields["name"].clean(name)
    except ValidationError as error:
        raise CommandError(f"--opening: {error.messages[0]}") from error
    return teams.opening_named(None, name)


def _files_in(path: Path) -> list[tuple[str, Path]]:
    if not path.is_dir():
        return [(path.name, path)]
    files = (file for file in sorted(path.rglob("*")) if file.is_file() and not is_system_file(str(file)))
    return [(str(file.relative_to(path)), file) for file in files]


def _read(name: str, path: Path) -> Iterator[Incoming]:
    try:
        with path.open("rb") as file:
            yield from unpack(name, file)
    except OSError as error:
        yield Incoming(label(name), reason=f"The file could not be opened: {error.strerror}.")
