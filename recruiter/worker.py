"""The application for `celery --app recruiter.worker worker`."""

import os

import billiard
import django
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recruiter.settings")
# Celery's Django checks would load every page's code into each worker. `serve` has run them already.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
django.setup()

import recruiter.stability.tasks  # noqa: E402, F401 - registers its task
from recruiter.tasks import app  # noqa: E402 - the models need Django set up

__all__ = ["app"]


@setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With a receiver, Celery adds no handlers or formats of its own."""
    billiard.get_logger().propagate = True  # it reports the children that die
