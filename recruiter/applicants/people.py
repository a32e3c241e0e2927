"""Which files are one person's. Code only suggests; a recruiter merges, and can take a file out again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, Func, Q, QuerySet, TextField, Value, When
from django.db.models.functions import MD5, Lower, Right

from extraction.claims import Kind
from recruiter.accounts import permissions
from recruiter.applicants.triage import standing_changes
from recruiter.models import (
    Application,
    Distinction,
    Fact,
    Opening,
    Person,
    Resume,
    Seen,
    SetAside,
    Share,
    Stage,
    Upload,
    log,
)
from recruiter.processing.facts import update_name

MOST_ALIKE = 5  # more people than this with one address or number: it is an agency's

# The last nine digits are the same with and without a country code or a trunk prefix.
# The index `fact_contact` is on this very expression.
_CONTACT = Case(
    When(
        kind=Kind.PHONE,
        then=Right(
            Func(
                "value",
                Value(r"\D"),
                Value(""),
                Value("g"),
                function="regexp_replace",
                output_field=TextField(),
            ),
            9,
        ),
    ),
    default=Lower("value"),
    output_field=TextField(),
)


class MergeError(Exception):
    """Its message is for the person who asked."""


@dataclass(frozen=True)
class Suggestion:
    first: int  # people's ids, the earlier one first
    second: int
    reasons: list[str]


def suggestions(user: User, among: QuerySet[Application]) -> list[Suggestion]:
    """Who may be the same as one of these applicants, in any opening that the user recruits for."""
    return suggestions_in(permissions.recruiting(user), among)


def suggestions_in(openings: QuerySet[Opening], among: QuerySet[Application]) -> list[Suggestion]:
    # A logo or an agency's terms come with many strangers. A letter is somebody's own.
    nobodys = SetAside.objects.exclude(kind=SetAside.Kind.LETTER).values("resume")
    known = Upload.objects.filter(application__opening__in=openings).exclude(resume__in=nobodys)
    own = known.filter(application__in=among)
    reasons = defaultdict(list)
    for reason, people in (*_sharing_contacts(own, known), *_sharing_an_email(own, known)):
        if len(people) <= MOST_ALIKE:
            for pair in combinations(sorted(people), 2):
                reasons[pair].append(reason)
    if not reasons:
        return []
    wanted = set(among.values_list("person", flat=True))
    told_apart = set(
        Distinction.objects.filter(first__in={first for first, _ in reasons}).values_list("first", "second")
    )
    return [
        Suggestion(*pair, why)
        for pair, why in sorted(reasons.items())
        if pair not in told_apart and wanted.intersection(pair)
    ]


def contacts() -> QuerySet[Any]:
    """Email and phone facts, each with the `contact` by which it is compared."""
    facts = Fact.objects.filter(kind__in=[Kind.EMAIL, Kind.PHONE]).exclude(state=Fact.State.REJECTED)
    return facts.annotate(contact=_CONTACT).order_by()


def _sharing_contacts(own: QuerySet[Upload], known: QuerySet[Upload]) -> Iterator[tuple[str, set[int]]]:
    wanted = contacts().filter(resume__in=own.values("resume")).values("contact")
    found = contacts().filter(contact__in=wanted, resume__in=known.values("resume"))
    people, reasons = defaultdict(set), {}
    for contact, kind, value, person in found.values_list("contact", "kind", "value", "resume__person"):
        people[contact].add(person)
        reasons[contact] = f"Same {kind}: {value}"
    return ((reasons[contact], people[contact]) for contact in sorted(people) if contact)


def _sharing_an_email(own: QuerySet[Upload], known: QuerySet[Upload]) -> Iterator[tuple[str, set[int]]]:
    attached = known.filter(batch__in=own.exclude(email="").values("batch")).exclude(email="")
    attached = attached.exclude(resume__in=SetAside.objects.values("resume"))
    people = defaultdict(set)
    for email, person in attached.values_list(MD5("email"), "application__person"):
        people[email].add(person)
    return (("Attached to the same email", each) for each in people.values())


@transaction.atomic
def tell_apart(user: User, one: int, other: int) -> None:
    _distinguish(user, one, other)
    log.record(log.Action.TOLD_APART, user, people=[one, other])


def _distinguish(user: User, one: int, other: int) -> None:
    first, second = sorted([one, other])
    Distinction.objects.get_or_create(first_id=first, second_id=second, defaults={"decided_by": user})


@transaction.atomic
def merge(user: User, one: int, other: int) -> Person:
    """The earlier person takes over the other's files, applications, notes, stage history and shares."""
    # Resumes first, as intake and the workers lock them, so that neither adds to a person who is going.
    list(Resume.objects.filter(person__in=[one, other]).select_for_update().order_by("pk"))
    both = list(Person.objects.filter(pk__in=[one, other]).select_for_update().order_by("pk"))
    if len(both) < 2:
        raise MergeError("These two have been merged already.")
    kept, going = both
    theirs = {each.opening_id: each for each in kept.applications.select_for_update()}
    applications = list(going.applications.select_for_update())
    name = kept.name or going.name
    renamed = Application.objects.filter(
        person__in=[each for each in both if each.name.lower() != name.lower()]
    )
    combined = {each.opening_id for each in applications if each.opening_id in theirs}
    _require_recruiter(user, combined.union(renamed.values_list("opening", flat=True)))
    merged = [each.pk for each in (*theirs.values(), *applications)]
    log.record(log.Action.MERGED, user, applications=merged, people=[kept.pk, going.pk])
    for application in applications:
        if application.opening_id in theirs:
            _combine(theirs[application.opening_id], application)
    going.applications.update(person=kept)
    going.resumes.update(person=kept)
    for distinction in Distinction.objects.filter(Q(first=going) | Q(second=going)):
        for third in {distinction.first_id, distinction.second_id} - {kept.pk, going.pk}:
            _distinguish(distinction.decided_by, kept.pk, third)
    kept.name = name
    kept.save()
    going.delete()
    return kept


@transaction.atomic
def separate(user: User, resume: Resume) -> None:
    """Makes the file a person of its own. Notes and stage stay with an application that keeps other files."""
    own = Resume.objects.filter(person__resumes=resume).select_for_update(of=["self"]).order_by("pk")
    files = {each.pk: each for each in own}
    if len(files) < 2:
        raise MergeError("This is the person's only file.")
    before = files[resume.pk].person
    applications = list(before.applications.filter(pk__in=resume.uploads.values("application")))
    mixed = [each for each in applications if each.uploads.exclude(resume=resume).exists()]
    _require_recruiter(user, {each.opening_id for each in mixed})
    person = Person.objects.create()
    Resume.objects.filter(pk=resume.pk).update(person=person)
    for application in applications:
        if application in mixed:
            uploads = application.uploads.filter(resume=resume)
            arrived = uploads.earliest("pk").batch.sent_at
            uploads.update(
                application=person.applications.create(opening=application.opening, received_at=arrived)
            )
        else:
            Application.objects.filter(pk=application.pk).update(person=person)
    for each in (before, person):
        update_name(each.pk)
        each.refresh_from_db()
    _distinguish(user, before.pk, person.pk)
    parted = [each.pk for each in (*applications, *person.applications.all())]
    log.record(
        log.Action.SEPARATED, user, applications=parted, resume=resume.pk, people=[before.pk, person.pk]
    )


def _combine(kept: Application, going: Application) -> None:
    both = [kept, going]
    staged = [each for each in both if each.stage != Stage.NEW]
    if latest := standing_changes().filter(application__in=staged).first():
        kept.stage = latest.after
    kept.received_at = min(each.received_at for each in both)
    kept.save()
    going.uploads.update(application=kept)
    going.notes.update(application=kept)
    going.stage_changes.update(application=kept)
    Share.objects.filter(application=going).exclude(manager__shares__application=kept).update(
        application=kept
    )
    # Someone who saw only one of the two has a file left to look at.
    saw_the_other = Seen.objects.filter(application=going).values("user")
    Seen.objects.filter(application=kept).exclude(user__in=saw_the_other).delete()
    going.delete()


def _require_recruiter(user: User, opening_ids: set[int]) -> None:
    if Opening.objects.filter(pk__in=opening_ids).exclude(pk__in=permissions.recruiting(user)).exists():
        raise MergeError(
            "This would also change an opening that you don't recruit for. Ask an admin to do it."
        )
