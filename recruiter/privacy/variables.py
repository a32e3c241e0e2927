"""Settings are environment variables, so a change to one can only be noticed at the next start."""

import os

from django.db import connection, transaction
from django.utils.crypto import salted_hmac

from recruiter.models import log
from recruiter.privacy.models import Variable

_OURS = ("VERBATIM_", "OPENAI_", "DATABASE_URL", "CELERY_BROKER_URL")
_SALT = "recruiter.privacy.variables"  # the stored digests depend on it


@transaction.atomic
def log_changes() -> None:
    now = {
        name.upper(): salted_hmac(_SALT, os.fsencode(value), algorithm="sha256").hexdigest()
        for name, value in os.environ.items()
        if name.startswith(_OURS) and name.isascii() and name.isidentifier() and value.strip()
    }
    with connection.cursor() as cursor:
        # Of several machines that start together with the same change, one logs it.
        cursor.execute(f"LOCK TABLE {Variable._meta.db_table} IN EXCLUSIVE MODE")
    before = dict(Variable.objects.values_list("name", "digest"))
    if changed := sorted(name for name in now | before if now.get(name) != before.get(name)):
        Variable.objects.all().delete()
        Variable.objects.bulk_create(Variable(name, digest) for name, digest in now.items())
        log.record(log.Action.CHANGED_ENVIRONMENT, variables=changed)
