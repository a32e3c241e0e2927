"""Looks for what is left of a person."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from recruiter.models import Batch, StageChange
from recruiter.privacy.models import Leftover, Retention
from recruiter.privacy.sweeping import sweep


def tables_with(word):
    found = {"django_session" for each in Session.objects.all() if word in str(each.get_decoded()).lower()}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT 1 FROM {table} t WHERE t::text ILIKE %s LIMIT 1", [f"%{word}%"])
            found |= {table for _ in cursor.fetchall()}
    return found


def stored():
    """The hashes of the resumes that have a folder."""
    return {folder.name for folder in settings.MEDIA_ROOT.glob("resumes/*/*")}


def let_days_pass(opening, days):
    days = timedelta(days=days)
    opening.applications.update(received_at=F("received_at") - days)
    Batch.objects.filter(opening=opening).update(sent_at=F("sent_at") - days)
    StageChange.objects.filter(application__opening=opening).update(changed_at=F("changed_at") - days)


def sweep_until_idle():
    for model in (Retention, Leftover):
        model.objects.update(due_at=Now())
    sweep()
    while Retention.objects.filter(due_at__lte=Now(), days__gt=0, legal_hold=False).exists() or (
        Leftover.objects.filter(due_at__lte=Now()).exists()
    ):
        sweep()
