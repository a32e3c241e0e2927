from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from recruiter.accounts import first_admin
from recruiter.config import environment
from recruiter.service import supervisor
from recruiter.service.children import ServiceError
from recruiter.service.supervisor import Part


class Command(BaseCommand):
    help = "Run the database, the workers and the web server, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 picks a free one")
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on; loopback by default"
        )
        parser.add_argument(
            "--only",
            type=Part,
            choices=Part,
            help="one part, where the other runs elsewhere on the same database",
        )

    def handle(self, *, host: str, port: int, only: Part | None, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError(f"The port must be from 0 to 65535, not {port}.")
        if only and settings.PRIVATE_DATABASE:
            raise CommandError("--only needs DATABASE_URL, so that both parts find the same database.")
        try:
            supervisor.serve(host, port, only, self.announce)
        except ServiceError as error:
            raise CommandError(error) from error
        self.stdout.write("Verbatim has stopped.")

    def announce(self, address: str | None) -> None:
        self.stdout.write(
            f"Verbatim is running at {address}/" if address else "Verbatim's workers are running."
        )
        self.stdout.write(_readers())
        if address and first_admin.is_needed():
            path = reverse("first-admin", args=[first_admin.token()])
            self.stdout.write(
                f"Create the first admin (this link works once): {settings.PUBLIC_URL or address}{path}"
            )
        self.stdout.flush()


def _readers() -> str:
    if endpoint := settings.ENDPOINT:
        models = ", ".join(endpoint.models)
        return f"Resumes are read by the built-in readers and {endpoint.runs} runs of {models}."
    missing = [name for name in ("OPENAI_BASE_URL", "VERBATIM_MODELS") if not environment.items(name)]
    return f"Resumes are read by the built-in readers alone. To add a model, set {' and '.join(missing)}."
