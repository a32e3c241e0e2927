"""An opening's columns: adding, editing, moving and removing them."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Func, Value

from recruiter.accounts import permissions
from recruiter.answering.columns import read_kind
from recruiter.models import Column, Opening
from recruiter.models.columns import LONGEST_LABEL
from recruiter.search.syntax import QueryError, cleaned

MOST_COLUMNS = 20

# What the form offers. A time or a credential is typed like a question, and its wording tells which it is.
KINDS = [
    (Column.Kind.QUESTION, "In plain words"),
    *((kind, kind.label) for kind in Column.Kind if kind not in Column.IN_PLAIN_WORDS),
]
_FOR_THE_SAMPLES = {
    "Leads people": "Has supervised or trained staff",
    "Ten years of work": "At least 10 years of experience",
    "Degree": "Bachelor's degree or higher",
    "Cut costs or waste": "Has reduced costs or waste",
}


def visible(user: User, opening: Opening) -> list[Column]:
    """A hiring manager sees those that are for managers, and of these the ones that were chosen for them."""
    columns = list(opening.columns.all())
    if not columns or permissions.can_recruit(user, opening):
        return columns
    chosen = opening.memberships.filter(user=user).values_list("columns", flat=True).first()
    return [each for each in columns if each.for_managers and (chosen is None or each.pk in chosen)]


def typed(kind: str, text: str, label: str = "") -> Column:
    """An unsaved column. Raises `QueryError` for what no column can be."""
    text, label = cleaned(text), cleaned(label)
    if not text:
        raise QueryError("Say what the column should look for.")
    if len(label) > LONGEST_LABEL:
        raise QueryError(f"A label has at most {LONGEST_LABEL} characters, and this one has {len(label)}.")
    return Column(kind=read_kind(kind, text), text=text, label=label)


def copy_of(column: Column) -> Column:
    """For another opening, whose recruiters decide for themselves whether to spend on the model."""
    return Column(kind=column.kind, text=column.text, label=column.label, for_managers=column.for_managers)


def identity(column: Column) -> tuple[str, str]:
    return column.kind, column.text.casefold()


@transaction.atomic
def add(opening: Opening, wanted: Iterable[Column]) -> list[Column]:
    """Adds the columns that are new, or raises `QueryError` and adds none."""
    present = _locked(opening)
    taken = set(map(identity, present))
    new = list({identity(each): each for each in wanted if identity(each) not in taken}.values())
    if not new:
        raise QueryError("The grid has this column already.")
    if len(present) + len(new) > MOST_COLUMNS:
        raise QueryError(f"A grid has at most {MOST_COLUMNS} columns, and this one has {len(present)}.")
    for position, column in enumerate(new, start=present[-1].position + 1 if present else 0):
        column.kind = read_kind(column.kind, column.text)
        column.opening, column.position = opening, position
    return Column.objects.bulk_create(new)


def add_for_the_samples(opening: Opening) -> None:
    """Unless the opening has columns already, which somebody chose."""
    with transaction.atomic():
        if not _locked(opening):
            add(
                opening,
                [typed(Column.Kind.QUESTION, text, label) for label, text in _FOR_THE_SAMPLES.items()],
            )


@transaction.atomic
def edit(column: Column, edited: Column, *, keep_answers: bool) -> Column:
    """A new wording is a new column in the same place, so that no cell stands under the wrong heading."""
    others = _locked(column.opening)
    if column not in others:
        raise QueryError("Someone has just changed or removed this column. Reload the page.")
    if any(identity(each) == identity(edited) and each != column for each in others):
        raise QueryError("The grid has this column already.")
    if (edited.kind, edited.text) == (column.kind, column.text):
        column.label, column.for_managers = edited.label, edited.for_managers
        column.save(update_fields=["label", "for_managers"])
        return column
    edited.opening, edited.position = column.opening, column.position
    edited.save()
    for recipients in (column.opening.memberships, column.opening.invitations):
        recipients.filter(columns__contains=[column.pk]).update(
            columns=Func(F("columns"), Value(edited.pk), function="array_append")
        )
    _lock(column)
    if keep_answers:
        column.overrides.update(column=edited)
    column.delete()
    return edited


@transaction.atomic
def move(column: Column, by: int) -> None:
    columns = _locked(column.opening)
    if column in columns:
        at = columns.index(column)
        columns.insert(max(at + by, 0), columns.pop(at))
    for position, each in enumerate(columns):
        each.position = position
    Column.objects.bulk_update(columns, ["position"])


@transaction.atomic
def remove(column: Column) -> None:
    _lock(column)
    column.delete()


def _lock(column: Column) -> None:
    """Waits for whoever is saving one of its cells, and keeps others from starting."""
    list(Column.objects.filter(pk=column.pk).select_for_update())


def _locked(opening: Opening) -> list[Column]:
    # Without the key, so that uploads to the opening need not wait.
    Opening.objects.select_for_update(no_key=True).get(pk=opening.pk)
    return list(opening.columns.all())
