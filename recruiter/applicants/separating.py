"""Takes files out of a person. What a merge recorded goes back to its owner, and the rest is asked about."""

from collections.abc import Collection, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Min, Q

from recruiter.accounts.names import name_of
from recruiter.applicants.merging import files_of
from recruiter.applicants.people import MergeError, Question, answered, distinguish, lock, require_recruiter
from recruiter.models import (
    Application,
    Distinction,
    FormerApplication,
    Note,
    Override,
    Person,
    Resume,
    Seen,
    Share,
    Stage,
    StageChange,
    log,
)
from recruiter.models.connections import webhooks
from recruiter.processing.facts import update_name

Row = Note | StageChange | Override | Share
LEAVING, REST, BOTH = "leaving", "rest", "both"


@dataclass(frozen=True)
class _Side:
    name: str
    files: frozenset[int]
    former: list[FormerApplication]  # of these files alone, the latest first

    @property
    def as_it_was(self) -> FormerApplication | None:
        return next((each for each in self.former if set(each.files) == self.files), None)


class _Split:
    """An application that has files on both sides."""

    def __init__(self, application: Application, leaving: Collection[int]) -> None:
        self.application = application
        files, former = frozenset(files_of(application)), list(application.former.all())
        self.sides = [
            _Side(name, own, [each for each in former if own.issuperset(each.files)])
            for name, own in ((LEAVING, files.intersection(leaving)), (REST, files.difference(leaving)))
        ]

    @cached_property
    def history(self) -> list[Note | StageChange | Override]:
        own = (self.application.notes, self.application.stage_changes, self.application.overrides)
        return [row for rows in own for row in rows.order_by("pk")]

    @cached_property
    def unknown(self) -> list[Row]:
        """What was done while the files were together, or before merges recorded anything."""
        former = [side.as_it_was for side in self.sides]
        recorded = [s.manager_id for each in former if each and all(former) for s in each.shares.all()]
        shares = self.application.shares.exclude(manager__in=recorded).order_by("pk")
        return [*(row for row in self.history if _stands(row) and not self._owner(row)), *shares]

    def questions(self) -> Iterator[Question]:
        uploads = self.application.uploads.filter(duplicate_of=None)
        choices = [
            (side.name, ", ".join(each.file_name for each in uploads if each.resume_id in side.files))
            for side in self.sides
        ]
        for row in self.unknown:
            text = f"{self.application.opening}: {_described(row)}"
            yield Question(_key(row), text, [*choices, (BOTH, "Both")])

    def carry_out(self, people: Mapping[str, Person], chosen: Mapping[str, str]) -> None:
        """Each side ends with an application of its own, under its former id where it had one."""
        live, (leaving, rest) = self.application, self.sides
        ids = {side.name: side.former[0].former_id if side.former else None for side in self.sides}
        stays, goes = (leaving, rest) if ids[LEAVING] == live.pk else (rest, leaving)
        seen = list(Seen.objects.filter(application=live).values_list("user", flat=True))
        live.person = people[stays.name]
        live.save()
        is_free = not Application.objects.filter(pk=ids[goes.name] or 0).exists()
        new = people[goes.name].applications.create(
            pk=ids[goes.name] if is_free else None, opening=live.opening, revealed=live.revealed
        )
        live.uploads.filter(resume__in=goes.files).update(application=new)
        live.former.exclude(pk__in=[each.pk for side in self.sides for each in side.former]).delete()
        live.former.filter(pk__in=[each.pk for each in goes.former]).update(application=new)
        live.shares.all().delete()
        # The side that stays goes last: a row for both is copied first, while it is still unchanged.
        for side, application in ((goes, new), (stays, live)):
            before = application.stage
            self._give(side, application, chosen, copying=side is goes)
            if application.stage != before:
                webhooks.announce_stages([application])
            saw = {*seen, *(side.as_it_was.seen_by if side.as_it_was else ())}
            Seen.objects.bulk_create(
                [Seen(application=application, user_id=pk) for pk in saw], ignore_conflicts=True
            )
        FormerApplication.objects.filter(pk__in=[s.as_it_was.pk for s in self.sides if s.as_it_was]).delete()

    def _give(
        self, side: _Side, application: Application, chosen: Mapping[str, str], *, copying: bool
    ) -> None:
        former = side.as_it_was
        known = [
            row for row in self.history if row not in self.unknown and (self._owner(row) or REST) == side.name
        ]
        for row in known:
            if row.files is not None and not set(row.files) < side.files:
                row.files = None
            row.application = application
            row.save()
        stages = [row.after for row in known if isinstance(row, StageChange) and _stands(row)]
        application.stage = former.stage if former else [Stage.NEW, *stages][-1]
        arrived = application.uploads.aggregate(at=Min("batch__sent_at"))["at"]
        application.received_at = former.received_at if former else arrived
        for original in (row for row in self.unknown if chosen[_key(row)] in (side.name, BOTH)):
            given: Any = copy(original)
            if isinstance(given, Share) or (copying and chosen[_key(original)] == BOTH):
                given.pk = None
            if isinstance(given, StageChange):
                given.before, application.stage = application.stage, given.after
            given.application, given.files = application, None
            given.save()
        application.save()
        asked = [row.manager_id for row in self.unknown if isinstance(row, Share)]
        if former:
            for share in former.shares.exclude(manager__in=asked).values(
                "manager_id", "shared_by_id", "shared_at", "message"
            ):
                application.shares.create(**share)

    def _owner(self, row: Note | StageChange | Override) -> str | None:
        return self._owners[_key(getattr(row, "undoes", None) or row)]

    @cached_property
    def _owners(self) -> dict[str, str | None]:
        def owner(row: Note | StageChange | Override) -> str | None:
            files = [row.resume_id] if isinstance(row, Override) and row.resume_id else row.files
            return next((side.name for side in self.sides if files and side.files.issuperset(files)), None)

        return {_key(row): owner(row) for row in self.history}


@transaction.atomic
def separate(user: User, resumes: Collection[int], answers: Mapping[str, str] | None = None) -> None:
    """Makes these files of one person a person of their own. Raises `Unanswered` to ask whose a row is."""
    locked = lock(Resume.objects.filter(pk__in=resumes).values_list("person", flat=True))
    files, leaving = set(files_of(locked[0])) if len(locked) == 1 else set(), set(resumes)
    if not leaving <= files:
        raise MergeError("These files were merged or separated a moment ago. Nothing was changed.")
    if leaving == files:
        raise MergeError("This is the person's only file.")
    (before,), sides = locked, {LEAVING: leaving, REST: files - leaving}
    applications = list(before.applications.select_related("opening"))
    splits = [_Split(each, leaving) for each in applications]
    splits = [split for split in splits if all(side.files for side in split.sides)]
    require_recruiter(user, {split.application.opening_id for split in splits})
    chosen = answered([question for split in splits for question in split.questions()], answers or {})

    moving, person = _new_person(before, sides)
    people = {name: person if name == moving else before for name in sides}
    whole = before.applications.exclude(pk__in=[split.application.pk for split in splits])
    whole.filter(uploads__resume__in=sides[moving]).update(person=person)
    Resume.objects.filter(pk__in=sides[moving]).update(person=person)
    for split in splits:
        split.carry_out(people, chosen)
    _share_out_distinctions(before, [(people[name], own) for name, own in sides.items()])
    distinguish(user, before.pk, person.pk)
    for each in (before, person):
        update_name(each.pk)
    parted = Application.objects.filter(
        person__in=[before, person], opening__applications__uploads__resume__in=leaving
    )
    log.record(
        log.Action.SEPARATED,
        user,
        applications=parted.values_list("pk", flat=True),
        resume=min(leaving),
        people=[before.pk, person.pk],
    )


def _new_person(before: Person, sides: Mapping[str, set[int]]) -> tuple[str, Person]:
    """The side that leaves `before`, and its person, who has their former id if this undoes a merge."""
    moving, former_id, merges = LEAVING, None, list(before.merges.all())
    for merge in merges:
        for name, other in ((LEAVING, REST), (REST, LEAVING)):
            if (set(merge.joined_files), set(merge.kept_files)) == (sides[name], sides[other]):
                moving, former_id = name, merge.joined_person
    person = Person.objects.create(pk=former_id)
    for merge in merges:
        files = {*merge.kept_files, *merge.joined_files}
        if files <= sides[moving]:
            before.merges.filter(pk=merge.pk).update(person=person)
        elif files & sides[moving]:
            merge.delete()
    return moving, person


def _share_out_distinctions(before: Person, sides: list[tuple[Person, set[int]]]) -> None:
    for distinction in Distinction.objects.filter(Q(first=before) | Q(second=before)):
        (third,) = {distinction.first_id, distinction.second_id} - {before.pk}
        distinction.delete()
        for person, files in sides:
            if distinction.files is None or files.intersection(distinction.files):
                distinguish(distinction.decided_by, person.pk, third, distinction.files)


def _stands(row: Note | StageChange | Override) -> bool:
    return isinstance(row, Note) or not (row.undoes_id or hasattr(row, "undone_by"))


def _key(row: Row) -> str:
    return f"{row._meta.model_name}-{row.pk}"


def _described(row: Row) -> str:
    match row:
        case Note() if row.answer:
            return f"{name_of(row.written_by)} answered {row.get_answer_display()}"
        case Note():
            return f"{name_of(row.written_by)} wrote “{row.text}”"
        case StageChange():
            return f"{name_of(row.changed_by)} set the stage {row.get_after_display()}"
        case Override():
            said = "found" if row.stated else "not found"
            return f"{name_of(row.decided_by)} answered “{row.column.heading}” with {said}"
        case Share():
            return f"{name_of(row.shared_by)} shared the applicant with {name_of(row.manager.user)}"
