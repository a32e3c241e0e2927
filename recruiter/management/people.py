"""Naming a person on the command line."""

from django.core.management import CommandError
from django.db.models import Q

from extraction.claims import Kind
from recruiter.applicants.names import display_name
from recruiter.models import Fact, Person

MOST_LISTED = 20


def person_named(asked: str) -> Person:
    """By id, or by a whole name or email address that only one person has."""
    asked = asked.strip()
    if asked.isdecimal():
        wanted = Q(pk=int(asked))
    else:
        facts = Fact.objects.filter(kind__in=[Kind.NAME, Kind.EMAIL], value__iexact=asked)
        wanted = Q(pk__in=facts.exclude(state=Fact.State.REJECTED).values("resume__person"))
    found = list(Person.objects.filter(wanted).order_by("pk")[:MOST_LISTED])
    if not found:
        raise CommandError(f"Nobody has the id, whole name or email address {asked!r}.")
    if len(found) > 1:
        listed = "\n".join(f"  {described(each)}" for each in found)
        raise CommandError(f"{asked!r} could be any of these. Give an id.\n{listed}")
    return found[0]


def described(person: Person) -> str:
    openings = ", ".join(person.applications.order_by("pk").values_list("opening__name", flat=True))
    return f"{person.pk}: {display_name(person)}, applied to {openings}"
