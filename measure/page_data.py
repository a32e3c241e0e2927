"""The rows that `measure.pages` and `measure.grid` measure against."""

import time
from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from recruiter import tasks
from recruiter.accounts import teams
from recruiter.answering import stale
from recruiter.grid import columns as grid_columns
from recruiter.grid.filters import parameter
from recruiter.models import (
    Application,
    Batch,
    Cell,
    Column,
    Drawing,
    Extraction,
    Findings,
    IndexedResume,
    IndexJob,
    Job,
    Opening,
    Passages,
    Person,
    Resume,
    Role,
    StaleCell,
    Upload,
)
from recruiter.queues import COLUMNS

STEP = 1_000_000  # a copy's id is its original's plus this many times the number of the copy

Address = tuple[str, dict[str, str]]


def has_opening(name: str) -> bool:
    return Opening.objects.filter(name=name).exists()


def wait_until_idle() -> None:
    while any(model.objects.exists() for model in (Job, Drawing, IndexJob, StaleCell)):
        time.sleep(0.1)


def leave_copies_unindexed() -> None:
    """A restart queues every resume that has no passages, and a copy has no parse to make them from."""
    IndexJob.objects.filter(resume__gte=STEP).delete()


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
            StaleCell.objects.all().delete()
        with connection.schema_editor() as editor:
            editor.add_index(IndexedResume, index)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return Resume.objects.count()


def prepare(
    name: str, columns: Sequence[tuple[str, str]], queries: Sequence[str]
) -> tuple[str, dict[str, list[Address]]]:
    """The cookie of a recruiter who belongs to every opening, and the addresses of each page."""
    cookie = _cookie(_client())
    opening = Opening.objects.get(name=name)
    opening.columns.all().delete()
    added = add_columns(name, columns)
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


def add_columns(name: str, columns: Sequence[tuple[str, str]]) -> list[Column]:
    """Returns once the workers have filled them."""
    added = grid_columns.add(Opening.objects.get(name=name), [grid_columns.typed(*each) for each in columns])
    stale.check(added)
    tasks.wake(COLUMNS)
    wait_until_idle()
    return added


def time_to_answer(name: str, question: str) -> float:
    """Seconds until every cell is stored. The question takes the place of the last column."""
    last = Column.objects.filter(opening__name=name).last()
    assert last
    grid_columns.remove(last)
    started = time.monotonic()
    add_columns(name, [("question", question)])
    return time.monotonic() - started


def grow(wanted: int, *, with_passages: bool) -> None:
    """Copies the applicants within their opening, with their cells."""
    originals = Resume.objects.filter(pk__lt=STEP).count()
    models = [Person, Resume, Extraction, IndexedResume, Application, Upload, Cell, Findings]
    with transaction.atomic():
        first = Resume.objects.count() // originals
        for model in models + [Passages] * with_passages:
            _copy(model, first, wanted // originals - 1, shared=(User, Opening, Batch, Column))
        StaleCell.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def grid_pages(name: str) -> tuple[str, dict[str, tuple[list[str], dict[str, str]]]]:
    """The recruiter's cookie, and the addresses and headers of each kind of request."""
    opening = Opening.objects.get(name=name)
    grid, ids = opening.get_absolute_url(), list(opening.applications.values_list("pk", flat=True))
    pages = [grid, *(f"{grid}?after={pk}" for pk in ids[:: len(ids) // 6][:6])]
    # For "not found" too, so that most filters fill a page at either size.
    filters = [f"{grid}?{parameter(each)}=found&{parameter(each)}=absent" for each in opening.columns.all()]
    poll = {"HX-Request": "true", "HX-Target": "progress"}
    return _cookie(_client()), {"The grid": (pages, {}), "A filter": (filters, {}), "The poll": (pages, poll)}


def exports(name: str) -> dict[str, str]:
    opening = Opening.objects.get(name=name)
    return {format: reverse("export", args=[opening.pk, format]) for format in ("csv", "xlsx")}


def count_queries(path: str, headers: dict[str, str]) -> int:
    client = _client()
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path, headers={"Host": "localhost", **headers}).status_code == 200
    return len(queries)


def _client() -> Client:
    user, _ = User.objects.get_or_create(username="benchmark")
    for each in Opening.objects.all():
        teams.set_role(each, user, Role.RECRUITER)
    client = Client()
    client.force_login(user)
    return client


def _cookie(client: Client) -> str:
    return f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"


def _copy(model: type[Model], first: int, last: int, shared: Sequence[type[Model]] = (User,)) -> None:
    values = {}
    for field in model._meta.concrete_fields:
        column = f'"{field.column}"'
        if field.primary_key or (field.is_relation and field.related_model not in shared):
            values[column] = f"{column} + copy * {STEP}"
        elif field.unique or field.name == "sha256":
            values[column] = f"left({column}, 50) || ' ' || copy"
        else:
            values[column] = column
    # Workers give the copies new cells, whose own ids are low.
    table, key = model._meta.db_table, "application_id" if model is Cell else model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())} "
            f"FROM generate_series({first}, {last}) AS copy, {table} WHERE {key} < {STEP} "
            f"ORDER BY copy, {key}"
        )
