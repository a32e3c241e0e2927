"""Which files are one person's. Code only suggests; a recruiter decides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, Func, QuerySet, TextField, Value, When
from django.db.models.functions import MD5, Lower, Right

from extraction.claims import Kind
from recruiter.accounts import permissions
from recruiter.models import (
    MASKED,
    Application,
    Distinction,
    Fact,
    Opening,
    Person,
    Resume,
    SetAside,
    Submission,
    Upload,
    log,
)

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
class Question:
    """What a recruiter must say before people are merged or separated."""

    name: str
    text: str
    choices: list[tuple[str, str]]  # values and labels
    usual: str = ""  # the answer if none is given


class Unanswered(MergeError):
    def __init__(self, questions: list[Question]) -> None:
        super().__init__("Nothing was changed, since some questions have no answer.")
        self.questions = questions


@dataclass(frozen=True)
class Suggestion:
    first: int  # people's ids, the earlier one first
    second: int
    reasons: list[str]
    masked: bool = False  # it is about their masked applications, and not about their others


def suggestions(user: User, among: QuerySet[Application]) -> list[Suggestion]:
    """Who may be the same as one of these applicants, in any opening that the user recruits for.

    Masked applicants are compared only with each other, since a pair with a name in it would name them.
    """
    recruited = Application.objects.filter(opening__in=permissions.recruiting(user))
    found = _suggestions(recruited.exclude(MASKED), among.exclude(MASKED))
    if among.filter(MASKED).exists():
        found += [
            replace(each, masked=True, reasons=[reason.partition(":")[0] for reason in each.reasons])
            for each in _suggestions(recruited.filter(MASKED), among.filter(MASKED))
        ]
    return found


def suggestions_in(openings: QuerySet[Opening], among: QuerySet[Application]) -> list[Suggestion]:
    """Masked or not, as erasure needs them."""
    return _suggestions(Application.objects.filter(opening__in=openings), among)


def _suggestions(others: QuerySet[Application], among: QuerySet[Application]) -> list[Suggestion]:
    # A logo or an agency's terms come with many strangers. A letter is somebody's own.
    nobodys = SetAside.objects.exclude(kind=SetAside.Kind.LETTER).values("resume")
    known = Upload.objects.filter(application__in=others).exclude(resume__in=nobodys)
    own = known.filter(application__in=among)
    reasons = defaultdict(list)
    ways = (_sharing_contacts, _sharing_a_typed_address, _sharing_a_file, _sharing_an_email)
    for reason, people in (found for way in ways for found in way(own, known)):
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


def _sharing_a_typed_address(
    own: QuerySet[Upload], known: QuerySet[Upload]
) -> Iterator[tuple[str, set[int]]]:
    """Anyone can type anyone's address, so the reason says that it was typed."""
    submissions = Submission.objects.filter(resume__in=known.values("resume")).annotate(
        address=Lower("email")
    )
    own_typed, own_read = (each.filter(resume__in=own.values("resume")) for each in (submissions, contacts()))
    wanted = own_typed.values("address").union(own_read.values("contact"))
    typed = defaultdict(set)
    for address, person in submissions.filter(address__in=wanted).values_list("address", "resume__person"):
        typed[address].add(person)
    read = defaultdict(set)
    found = contacts().filter(contact__in=list(typed), resume__in=known.values("resume"))
    for address, person in found.values_list("contact", "resume__person"):
        read[address].add(person)
    for address, people in sorted(typed.items()):
        if people - read[address]:  # otherwise their resumes say as much
            yield (
                f"Same email, as typed into the apply form and not checked: {address}",
                people | read[address],
            )


def _sharing_a_file(own: QuerySet[Upload], known: QuerySet[Upload]) -> Iterator[tuple[str, set[int]]]:
    """Each sender of the apply form has a copy of their own, even of a file that is stored already."""
    copies = Resume.objects.exclude(sender="").values("sha256")
    sent = own.filter(resume__sha256__in=copies).values("resume__sha256")
    people = defaultdict(set)
    for sha256, person in known.filter(resume__sha256__in=sent).values_list(
        "resume__sha256", "resume__person"
    ):
        people[sha256].add(person)
    return (("The very same file", each) for each in people.values())


def _sharing_an_email(own: QuerySet[Upload], known: QuerySet[Upload]) -> Iterator[tuple[str, set[int]]]:
    # Fetched first: as a subquery, it makes Postgres read every stored upload.
    batches = set(own.exclude(email="").values_list("batch", flat=True))
    attached = known.filter(batch__in=batches).exclude(email="")
    attached = attached.exclude(resume__in=SetAside.objects.values("resume"))
    people = defaultdict(set)
    for email, person in attached.values_list(MD5("email"), "application__person"):
        people[email].add(person)
    return (("Attached to the same email", each) for each in people.values())


@transaction.atomic
def tell_apart(user: User, one: int, other: int) -> None:
    if len(lock([one, other])) < 2:
        raise MergeError("These two were merged a moment ago. To undo that, open the applicant's Notes tab.")
    distinguish(user, one, other)
    log.record(log.Action.TOLD_APART, user, people=[one, other])


@transaction.atomic
def take_back_distinction(user: User, first: int, second: int) -> None:
    if not Distinction.objects.filter(first=first, second=second).delete()[0]:
        raise MergeError("That was taken back already.")
    log.record(log.Action.UNDID_DISTINCTION, user, people=[first, second])


def distinguish(user: User, one: int, other: int, files: list[int] | None = None) -> None:
    first, second = sorted([one, other])
    distinction, is_new = Distinction.objects.get_or_create(
        first_id=first, second_id=second, defaults={"decided_by": user, "files": files}
    )
    if not is_new and distinction.files is not None:
        distinction.files = files and sorted({*files, *distinction.files})
        distinction.save()


def lock(person_ids: Iterable[int]) -> list[Person]:
    """Locks the people with their files and applications, and returns those who still exist, by id."""
    ids = list(person_ids)
    # Resumes first, as intake and the workers lock them, so that neither adds to a person who is going.
    list(Resume.objects.filter(person__in=ids).select_for_update().order_by("pk").values_list("pk"))
    locked = list(Person.objects.filter(pk__in=ids).select_for_update().order_by("pk"))
    list(Application.objects.filter(person__in=ids).select_for_update().order_by("pk").values_list("pk"))
    return locked


def answered(questions: list[Question], answers: Mapping[str, str]) -> dict[str, str]:
    chosen = {each.name: answers.get(each.name, each.usual) for each in questions}
    if any(chosen[each.name] not in dict(each.choices) for each in questions):
        raise Unanswered(questions)
    return chosen


def require_recruiter(user: User, opening_ids: set[int]) -> None:
    if Opening.objects.filter(pk__in=opening_ids).exclude(pk__in=permissions.recruiting(user)).exists():
        raise MergeError(
            "This would also change an opening that you don't recruit for. Ask an admin to do it."
        )
