"""Hiring managers' answers, and the notes that someone has not read yet. A reply is either."""

from collections import defaultdict
from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet, TextChoices, Value

from recruiter.accounts import permissions
from recruiter.models import Application, ManagerAnswer, Note, Share, log


class Team(TextChoices):
    """Where an applicant stands with the team. It can filter a list, and never orders one."""

    SHARED = "shared", "All shared"
    WAITING = "waiting", "Not answered"
    ANSWERED = "answered", "Answered"
    UNREAD = "unread", "Unread"


def answer(user: User, application: Application, choice: ManagerAnswer, comment: str) -> Note:
    """The caller has locked the application. An earlier answer stays in its history."""
    own = standing_answers(application.notes.filter(written_by=user)).get(application.pk, [])
    if own and own[0].answer == choice and comment in ("", own[0].text):
        return own[0]
    log.record(
        log.Action.ANSWERED_AS_MANAGER, user, opening=application.opening_id, applications=[application.pk]
    )
    return application.notes.create(answer=choice, text=comment, for_managers=True, written_by=user)


def answers(user: User, applications: Collection[int]) -> dict[int, list[Note]]:
    """For each application that has any, each hiring manager's latest answer. One query."""
    return standing_answers(permissions.notes(user).filter(application__in=applications))


def standing_answers(among: QuerySet[Note]) -> dict[int, list[Note]]:
    # By time and not by id, since a separation copies notes.
    latest = among.exclude(answer="").order_by("application", "written_by", "-written_at", "-pk")
    found = defaultdict(list)
    for note in latest.distinct("application", "written_by").select_related("written_by"):
        found[note.application_id].append(note)
    return dict(found)


def shares(user: User) -> QuerySet[Share]:
    """A hiring manager is not told what was shared with others."""
    own = Q(manager__user=user) | Q(application__opening__in=permissions.recruiting(user))
    return Share.objects.filter(own, application__in=permissions.applications(user))


def unanswered(among: QuerySet[Share]) -> QuerySet[Share]:
    own = Note.objects.filter(application=OuterRef("application"), written_by=OuterRef("manager__user"))
    return among.filter(~Exists(own.exclude(answer="")))


def condition(user: User, team: Team) -> Q:
    """On applications."""
    rows: dict[Team, QuerySet[Share] | QuerySet[Note]] = {
        Team.SHARED: shares(user),
        Team.WAITING: unanswered(shares(user)),
        Team.ANSWERED: permissions.notes(user).exclude(answer=""),
        Team.UNREAD: unread(user),
    }
    return Q(pk__in=rows[team].values("application"))


def unread(user: User) -> QuerySet[Note]:
    return unread_among(permissions.notes(user), user)


def unread_among(notes: QuerySet[Note], user: User) -> QuerySet[Note]:
    return notes.exclude(written_by=user).exclude(read_by__contains=[user.pk]).order_by()


def unread_by_opening(user: User) -> dict[int, int]:
    """How many unread replies each opening has, if any. One query."""
    return dict(unread(user).values_list("application__opening").annotate(Count("pk")))


def mark_read(user: User, notes: Collection[int]) -> None:
    """Call it in a transaction. A note that a merge or an erasure has locked stays unread."""
    free = unread(user).filter(pk__in=notes).select_for_update(of=["self"], skip_locked=True)
    Note.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
        read_by=Func(F("read_by"), Value(user.pk), function="array_append")
    )
