"""Mail that waits for an opening belongs to no applicant yet, so it is found by its sender and its files."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import DurationField, ExpressionWrapper, F, Q, QuerySet
from django.db.models.functions import Lower, Now

from extraction.claims import Kind
from recruiter.accounts import permissions
from recruiter.models import Event, Fact, Mail, Resume, Submission, log
from recruiter.privacy.models import Erasure, Retention

HELD = Q(opening__in=Retention.objects.filter(legal_hold=True).values("opening"))


def of(person_ids: Collection[int]) -> QuerySet[Mail]:
    """What was sent from one of their addresses, or has one of their files."""
    return Mail.waiting().filter(_from_their_address(person_ids) | Q(file_hashes__overlap=_files(person_ids)))


def only_of(person_ids: Collection[int]) -> QuerySet[Mail]:
    """What is theirs alone. An agency's address is on many resumes, and its email may bring several."""
    others = _email_facts().exclude(resume__person__in=person_ids).values(address=Lower("value"))
    from_them = _from_their_address(person_ids) & ~Q(sender__in=others)
    only_their_files = Q(file_hashes__len__gt=0, file_hashes__contained_by=_files(person_ids))
    return Mail.waiting().filter(from_them | only_their_files)


def _from_their_address(person_ids: Collection[int]) -> Q:
    read = _email_facts().filter(resume__person__in=person_ids).values(address=Lower("value"))
    typed = Submission.objects.filter(resume__person__in=person_ids).values(address=Lower("email"))
    return Q(sender__in=read) | Q(sender__in=typed)


def _email_facts() -> QuerySet[Fact]:
    return Fact.objects.filter(kind=Kind.EMAIL).exclude(state=Fact.State.REJECTED)


def _files(person_ids: Collection[int]) -> list[str]:
    return list(Resume.objects.filter(person__in=person_ids).values_list("sha256", flat=True))


def is_out_of_reach(user: User, person_ids: Collection[int]) -> bool:
    """Exporting or erasing these people would leave mail of theirs that the user may not see."""
    return of(person_ids).exclude(pk__in=permissions.waiting_mail(user).values("pk")).exists()


@transaction.atomic
def erase(user: User | None, mail_ids: Collection[int]) -> int:
    """Returns how many were erased, which leaves out those under a legal hold and those that wait no more."""
    if count := take_out(user, mail_ids):
        Erasure.objects.create(erased_by=user, scrub_due_at=Now())
    return count


def take_out(user: User | None, mail_ids: Collection[int]) -> int:
    """As part of an erasure, which orders the scrub."""
    if erased := _empty(Mail.waiting().filter(pk__in=mail_ids), Mail.State.ERASED):
        log.record(log.Action.ERASED_MAIL, user, emails=erased)
    return len(erased)


@transaction.atomic
def expire(*, after_a_restore: timedelta, scrub_after: timedelta) -> None:
    """After the mailbox's own period or that of the opening that it was meant for, whichever is shorter."""
    period = ExpressionWrapper(F("opening__retention__days") * timedelta(days=1), DurationField())
    old = Q(taken_at__lt=Now() - period)
    if settings.MAILBOX_DAYS:
        old |= Q(taken_at__lt=Now() - timedelta(days=settings.MAILBOX_DAYS))
    due = Mail.waiting().filter(old).exclude(HELD)
    restores = Event.objects.filter(action=log.Action.RESTORED, at__gt=Now() - after_a_restore)
    if due.exists() and not restores.exists() and (expired := _empty(due, Mail.State.EXPIRED)):
        log.record(log.Action.EXPIRED, emails=expired)
        Erasure.objects.create(scrub_due_at=Now() + scrub_after)


def _empty(mails: QuerySet[Mail], state: Mail.State) -> list[int]:
    locked = list(mails.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
    waiting = Mail.waiting().filter(pk__in=locked)
    # So that no hold begins meanwhile.
    list(Retention.objects.filter(opening__in=waiting.values("opening")).select_for_update().order_by("pk"))
    going = list(waiting.exclude(HELD).values_list("pk", flat=True))
    Mail.objects.filter(pk__in=going).update(state=state, **Mail.emptied())
    return going
