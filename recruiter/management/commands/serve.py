from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from recruiter import environment, first_admin
from recruiter.service import supervisor
from recruiter.service.children import ServiceError


class Command(BaseCommand):
    help = "Run the database, the workers and the web server, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 picks a free one")

    def handle(self, *, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError(f"The port must be from 0 to 65535, not {port}.")
        try:
            supervisor.serve(port, self.announce)
        except ServiceError as error:
            raise CommandError(error) from error
        self.stdout.write("Verbatim has stopped.")

    def announce(self, address: str) -> None:
        self.stdout.write(f"Verbatim is running at {address}/")
        self.stdout.write(_readers())
        if first_admin.is_needed():
            path = reverse("first-admin", args=[first_admin.token()])
            self.stdout.write(
                f"Create the first admin (this link works once): {settings.PUBLIC_URL or address}{path}"
            )
        self.stdout.flush()


def _readers() -> str:
    if endpoint := settings.ENDPOINT:
        return f"Resumes are read by spaCy and {endpoint.runs} runs of {', '.join(endpoint.models)}."
    missing = [name for name in ("OPENAI_BASE_URL", "VERBATIM_MODELS") if not environment.items(name)]
    return f"Resumes are read by spaCy alone. To add a model, set {' and '.join(missing)}."
