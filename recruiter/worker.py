"""The application for `celery --app recruiter.worker worker`."""

import os
from typing import Any

import billiard
import django
from celery.signals import setup_logging
from django.db.backends.signals import connection_created
from django.dispatch import receiver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recruiter.settings")
# Celery's Django checks would load every page's code into each worker. `serve` has run them already.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
django.setup()

from recruiter.tasks import app  # noqa: E402 - the models need Django set up

__all__ = ["app"]


@receiver(connection_created)
def _write_cheaply(connection: Any, **_: object) -> None:
    with connection.cursor() as cursor:
        # If Postgres crashes and loses a result, it also loses the deletion of the job, which is done again.
        cursor.execute("SET synchronous_commit = off")
        # Several times as quick as the default on a parse, but not every build of Postgres has it.
        cursor.execute("""
            SELECT set_config(name, 'lz4', false) FROM pg_settings
            WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)""")


@setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With a receiver, Celery adds no handlers or formats of its own."""
    billiard.get_logger().propagate = True  # it reports the children that die
