"""The entry point of `manage.py`."""

import os
import sys
from importlib import import_module
from logging.config import dictConfig

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class


def main() -> None:
    settings_module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recruiter.settings")
    try:
        # Django would hold this error back and report "Unknown command" instead.
        import_module(settings_module)
    except ImproperlyConfigured as error:
        sys.exit(f"Verbatim cannot start: {error}")
    try:
        if sys.argv[1:2] in (["extract"], ["ask"], ["fetch_encoder"]):
            _without_database(sys.argv[1])
        else:
            execute_from_command_line(sys.argv)
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would fail once more when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _without_database(command: str) -> None:
    """Runs a command without `django.setup()`, which it does not need and which slows a small batch."""
    # Each worker has a core, so more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    dictConfig(settings.LOGGING)
    load_command_class("recruiter", command).run_from_argv(sys.argv)
