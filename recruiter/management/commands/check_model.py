from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from extraction.audit.connection import check_connection
from extraction.audit.findings import Level


class Command(BaseCommand):
    help = "Test the connection to each configured model, and name what is wrong. Needs no database."
    requires_system_checks: list[str] = []

    def handle(self, *args: str, **options: Any) -> None:
        if settings.ENDPOINT is None:
            raise CommandError("No model is configured. Set both OPENAI_BASE_URL and VERBATIM_MODELS.")
        self.stdout.write(f"Testing {', '.join(settings.ENDPOINT.models)} at {settings.ENDPOINT.server}")
        findings = check_connection(settings.ENDPOINT)
        for finding in findings:
            self.stdout.write(f"  {finding.level:<8} {finding.model}: {finding.message}")
        if codes := dict.fromkeys(finding.code for finding in findings if finding.level is Level.PROBLEM):
            raise CommandError(f"The test found: {', '.join(codes)}.")
