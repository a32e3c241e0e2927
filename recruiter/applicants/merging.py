"""Makes two people one. It asks where they differ, and records all that `separating` needs to undo it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, Q

from extraction.claims import Kind
from recruiter.accounts.names import name_of
from recruiter.applicants import masking
from recruiter.applicants.names import read_name
from recruiter.applicants.people import MergeError, Question, answered, distinguish, lock, require_recruiter
from recruiter.models import Application, Distinction, FormerShare, Person, Resume, Seen, Share, Stage, log
from recruiter.models.connections import webhooks
from recruiter.processing.facts import update_name

Pair = tuple[Application, Application]  # to one opening: the one that is kept, and the one that ends


@dataclass(frozen=True)
class Plan:
    kept: Person
    going: Person
    pairs: list[Pair]
    questions: list[Question]


def plan(user: User, kept: Person, going: Person) -> Plan:
    """Raises `MergeError` if the user may not merge these two."""
    theirs = {each.opening_id: each for each in kept.applications.select_related("opening")}
    pairs = [
        (theirs[each.opening_id], each) for each in going.applications.all() if each.opening_id in theirs
    ]
    require_recruiter(user, {first.opening_id for first, _ in pairs})
    questions = [question for pair in pairs for question in _differences(*pair)]
    names = [read_name(kept), read_name(going)]
    if all(names) and names[0].lower() != names[1].lower():
        choices = [(str(each.pk), read_name(each)) for each in (kept, going)]
        questions.insert(0, Question("name", "Which name is right?", choices))
    return Plan(kept, going, pairs, questions)


def _differences(first: Application, second: Application) -> Iterator[Question]:
    if first.stage != second.stage:
        stages = [Stage(first.stage), Stage(second.stage)]
        # New is where everyone starts, so beside it the other stage is the only decision.
        usual = next(each for each in stages if each != Stage.NEW) if Stage.NEW in stages else ""
        choices = [(each.value, str(each.label)) for each in stages]
        yield Question(f"stage-{first.opening_id}", f"Which stage in {first.opening}?", choices, usual)
    both = (
        Share.objects.filter(application__in=[first, second]).select_related("manager__user").order_by("pk")
    )
    managers = [share.manager for share in both]
    for manager in (each for each in managers if managers.count(each) == 1):
        text = f"{name_of(manager.user)} was given only one of the two. May they see both?"
        yield Question(f"share-{manager.pk}", text, [("yes", "Yes, share both"), ("no", "No, stop sharing")])


@transaction.atomic
def merge(user: User, one: int, other: int, answers: Mapping[str, str] | None = None) -> Person:
    """The earlier person takes over the other's files, applications, notes and history."""
    both = lock([one, other])
    if len(both) < 2:
        raise MergeError("One of the two is gone, perhaps merged by a colleague. Nothing was changed.")
    kept, going = both
    planned = plan(user, kept, going)
    chosen = answered(planned.questions, answers or {})
    named = going if chosen.get("name") == str(going.pk) or not kept.name else kept
    renamed = Application.objects.filter(person__in=[p for p in both if p.name.lower() != named.name.lower()])
    require_recruiter(user, set(renamed.values_list("opening", flat=True)))

    merged = Application.objects.filter(person__in=both).values_list("pk", flat=True)
    log.record(log.Action.MERGED, user, applications=merged, people=[kept.pk, going.pk])
    for first, second in planned.pairs:
        if second.revealed:
            masking.reveal(user, Application.objects.filter(pk=first.pk))
        elif first.revealed:
            masking.reveal(user, Application.objects.filter(pk=second.pk))
        first.revealed |= second.revealed
        _combine(first, second, chosen)
    _carry_distinctions(kept, going)
    _put_name_first(named, both)
    going.merges.update(person=kept)
    kept.merges.create(
        kept_files=files_of(kept), joined_files=files_of(going), joined_person=going.pk, merged_by=user
    )
    going.applications.update(person=kept)
    going.resumes.update(person=kept)
    going.delete()
    update_name(kept.pk)
    kept.refresh_from_db()
    return kept


def files_of(owner: Person | Application) -> list[int]:
    own = {"person": owner} if isinstance(owner, Person) else {"uploads__application": owner}
    return sorted(set(Resume.objects.filter(**own).values_list("pk", flat=True)))


def _combine(kept: Application, going: Application, chosen: Mapping[str, str]) -> None:
    both = [kept, going]
    for application in both:
        _remember(application)
    before, kept.stage = kept.stage, chosen.get(f"stage-{kept.opening_id}", kept.stage)
    if kept.stage != before:
        webhooks.announce_stages([kept])
    kept.received_at = min(each.received_at for each in both)
    kept.save()
    for rows in (going.uploads, going.notes, going.stage_changes, going.overrides, going.former):
        rows.update(application=kept)
    for share in Share.objects.filter(application__in=both):
        match chosen.get(f"share-{share.manager_id}"):
            case "yes":
                Share.objects.filter(pk=share.pk).update(application=kept)
            case "no":
                share.delete()
    # Someone who saw only one of the two has a file left to look at.
    saw_the_other = Seen.objects.filter(application=going).values("user")
    Seen.objects.filter(application=kept).exclude(user__in=saw_the_other).delete()
    going.delete()


def _remember(application: Application) -> None:
    files = files_of(application)
    for rows in (application.notes, application.stage_changes, application.overrides):
        rows.filter(files=None).update(files=files)
    former = application.former.create(
        former_id=application.pk,
        files=files,
        stage=application.stage,
        received_at=application.received_at,
        seen_by=list(Seen.objects.filter(application=application).values_list("user", flat=True)),
    )
    shares = application.shares.values("manager_id", "shared_by_id", "shared_at", "message")
    FormerShare.objects.bulk_create(FormerShare(former=former, **share) for share in shares)


def _carry_distinctions(kept: Person, going: Person) -> None:
    own = Distinction.objects.filter(Q(first__in=[kept, going]) | Q(second__in=[kept, going]))
    for distinction in own.filter(files=None).select_related("first", "second"):
        distinction.files = files_of(distinction.first) + files_of(distinction.second)
        distinction.save()
    for distinction in own.filter(Q(first=going) | Q(second=going)):
        for third in {distinction.first_id, distinction.second_id} - {kept.pk, going.pk}:
            distinguish(distinction.decided_by, kept.pk, third, distinction.files)


def _put_name_first(named: Person, both: list[Person]) -> None:
    read, typed = Q(facts__kind=Kind.NAME, facts__value=named.name), Q(submission__name=named.name)
    source = named.resumes.filter(typed if named.name_is_typed else read)
    if resume := source.order_by(F("name_priority").desc(), "pk").first():
        highest = Resume.objects.filter(person__in=both).aggregate(most=Max("name_priority"))["most"]
        Resume.objects.filter(pk=resume.pk).update(name_priority=highest + 1)
