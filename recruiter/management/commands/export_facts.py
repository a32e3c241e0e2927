import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from recruiter import export
from recruiter.intake import ledger
from recruiter.management.installation import require_running
from recruiter.models import Opening, log


class Command(BaseCommand):
    help = "Print one JSON line for each distinct file of an opening."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--opening", required=True, metavar="NAME")

    def handle(self, *, opening: str, **options: Any) -> None:
        require_running()
        found = Opening.named(opening.strip())
        if found is None:
            names = ", ".join(repr(each.name) for each in Opening.objects.all()[:20]) or "none"
            raise CommandError(f"There is no opening named {opening!r}. The latest are: {names}.")
        if ledger.tally(ledger.uploads_to(found)).busy:
            self.stderr.write("Some files are still being read, so their lines are not final.")
        exported = found.applications.values_list("pk", flat=True)
        log.record(log.Action.EXPORTED, opening=found.pk, applications=exported, format="lines")
        for line in export.fact_lines(found):
            self.stdout.write(json.dumps(line, ensure_ascii=False))
