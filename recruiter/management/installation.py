"""For commands that work on a running installation."""

from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection


def require_running() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        if settings.PRIVATE_DATABASE:
            raise CommandError(
                f"Verbatim is not running on the data folder {settings.DATA_FOLDER.path}. "
                "Start it with `make run` or `verbatim serve`, as the same user and with the same "
                "VERBATIM_DATA_DIR."
            ) from error
        raise CommandError(f"The database at DATABASE_URL does not answer: {error}") from error
