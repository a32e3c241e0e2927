"""The rows that `measure.pages` measures against."""

import time
from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model
from django.test import Client
from django.urls import reverse

from recruiter.accounts import teams
from recruiter.grid.filters import parameter
from recruiter.models import (
    Application,
    Batch,
    Drawing,
    Extraction,
    IndexedResume,
    Job,
    Opening,
    Person,
    Resume,
    Role,
    Upload,
)

STEP = 1_000_000  # a copy's id is its original's plus this many times the number of the copy

Address = tuple[str, dict[str, str]]


def has_opening(name: str) -> bool:
    return Opening.objects.filter(name=name).exists()


def wait_until_idle() -> None:
    while Job.objects.exists() or Drawing.objects.exists():
        time.sleep(0.1)


def copy_up_to(wanted: int) -> int:
    """Copies the opening, with every row that the grid and search read: not the facts, parses or files."""
    originals = Resume.objects.filter(pk__lt=STEP).count()
    first, last = Resume.objects.count() // originals, -(-wanted // originals) - 1
    if first <= last:
        (index,) = IndexedResume._meta.indexes
        with connection.schema_editor() as editor:
            editor.remove_index(IndexedResume, index)  # building it afterwards is many times quicker
        with transaction.atomic():
            for model in (Opening, Batch, Person, Resume, Extraction, IndexedResume, Application, Upload):
                _copy(model, first, last)
        with connection.schema_editor() as editor:
            editor.add_index(IndexedResume, index)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return Resume.objects.count()


def prepare(
    name: str, columns: Sequence[tuple[str, str]], queries: Sequence[str]
) -> tuple[str, dict[str, list[Address]]]:
    """The cookie of a recruiter who belongs to every opening, and the addresses of each page."""
    user, _ = User.objects.get_or_create(username="benchmark")
    for each in Opening.objects.all():
        teams.set_role(each, user, Role.RECRUITER)
    client = Client()
    client.force_login(user)
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"

    opening = Opening.objects.get(name=name)
    opening.columns.all().delete()
    added = [opening.columns.create(kind=kind, text=text) for kind, text in columns]
    grid, ids = (
        opening.get_absolute_url(),
        list(opening.applications.order_by("id").values_list("pk", flat=True)),
    )
    filters = [{parameter(column): "found"} for column in added]
    uploads = Upload.objects.filter(application__in=ids[::7]).select_related("batch")
    return cookie, {
        "The grid": [(grid, {"after": str(pk)}) for pk in ids[:-50:50]],
        "The grid, filtered by a column": [(grid, each) for each in filters],
        "Search in the opening": [(grid, {"q": query}) for query in queries],
        "Search in all openings": [(reverse("search"), {"q": query}) for query in queries],
        "The side panel": [(reverse("evidence", args=[pk]), {"column": str(added[0].pk)}) for pk in ids[::7]],
        "The resume page, within a filter": [(upload.get_absolute_url(), filters[0]) for upload in uploads],
    }


def _copy(model: type[Model], first: int, last: int) -> None:
    values = {}
    for field in model._meta.concrete_fields:
        column = f'"{field.column}"'
        if field.primary_key or (field.is_relation and field.related_model is not User):
            values[column] = f"{column} + copy * {STEP}"
        else:
            values[column] = f"left({column}, 50) || ' ' || copy" if field.unique else column
    table, key = model._meta.db_table, model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())} "
            f"FROM generate_series({first}, {last}) AS copy, {table} WHERE {key} < {STEP} "
            f"ORDER BY copy, {key}"
        )
