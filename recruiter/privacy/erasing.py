"""Erases people, or one expired application.

The rows go in one transaction, which also notes what cannot be part of it: the stored files (`leftovers`)
and the copies that Postgres keeps of deleted rows (`scrubbing`).
"""

from collections.abc import Callable, Collection, Mapping
from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from recruiter.accounts import permissions
from recruiter.applicants import people
from recruiter.models import (
    MASKED,
    Application,
    Mail,
    Opening,
    PendingShare,
    Person,
    Receipt,
    Resume,
    Upload,
    log,
)
from recruiter.models.connections import webhooks
from recruiter.models.operations import AdvisoryLock
from recruiter.privacy import leftovers, mentions, waiting_mail
from recruiter.privacy.models import Erasure, Leftover, Retention
from recruiter.processing import facts
from recruiter.stability.models import AuditedResume

# Applications expire all day long, and each scrub makes everyone wait for a moment.
SCRUB_EXPIRED_AFTER = timedelta(hours=1)


class ErasureError(Exception):
    """Nothing was erased. The message is for the person who asked."""


class Gone(ErasureError):
    pass


def check(user: User | None, person_ids: Collection[int]) -> None:
    """Raises `ErasureError` if these people may not be erased. No user means a command, as an admin."""
    if user and not permissions.recruits_all_of(user, person_ids):
        raise ErasureError(
            "This would also change an opening that you don't recruit for. Ask an admin to do it."
        )
    if user and waiting_mail.is_out_of_reach(user, person_ids):
        raise ErasureError(
            "An email of theirs waits in the mailbox, which only admins see. Ask an admin to do it."
        )
    theirs = Q(applications__person__in=person_ids) | Q(pk__in=waiting_mail.of(person_ids).values("opening"))
    held = Opening.objects.filter(theirs, retention__legal_hold=True).first()
    if held:
        raise ErasureError(f"“{held}” is under a legal hold, so its applicants cannot be erased.")


def beyond(user: User, person_id: int) -> str:
    """Where the person has data that the user may not see, if anywhere."""
    if not permissions.recruits_all_of(user, [person_id]):
        return "an opening that you don't recruit for"
    return "an email that waits in the mailbox" if waiting_mail.is_out_of_reach(user, [person_id]) else ""


def masked(user: User, person_ids: Collection[int]) -> QuerySet[Application]:
    """Those that the user must reveal before they are shown what is kept of these people."""
    return Application.objects.filter(MASKED, person__in=person_ids, opening__in=permissions.recruiting(user))


def mentions_of(user: User | None, person_ids: Collection[int]) -> list[mentions.Mention]:
    return search(user, person_ids).mentions()


def search(user: User | None, person_ids: Collection[int]) -> mentions.Search:
    mail = permissions.waiting_mail(user) if user else Mail.waiting()
    not_held = _openings(user).exclude(retention__legal_hold=True)
    return mentions.Search(person_ids, not_held, mail.exclude(waiting_mail.HELD))


def alike(user: User | None, person_ids: Collection[int]) -> dict[int, str]:
    """Other applicants who may be the same person, each with the reason to think so."""
    found = mentions.Search(person_ids, _openings(user)).alike()
    for each in people.suggestions_in(_openings(user), Application.objects.filter(person__in=person_ids)):
        found |= dict.fromkeys([each.first, each.second], each.reasons[0])
    return {pk: reason for pk, reason in sorted(found.items()) if pk not in person_ids}


def gather(user: User, person_id: int, *, is_same: Callable[[int], bool]) -> tuple[set[int], dict[int, str]]:
    """Who is to be erased, and who to ask about. A second resume may bring its own covering letter."""
    chosen: set[int] = set()
    added, asked = {person_id}, dict[int, str]()
    while added:
        chosen |= added
        asked = alike(user, chosen) | asked
        added = set(filter(is_same, asked)) - chosen
    return chosen, dict(sorted(asked.items()))


def has_erased(user: User, application_id: int) -> bool:
    erased = log.Event.objects.filter(action=log.Action.ERASED, user=user)
    return erased.filter(applications__contains=[application_id]).exists()


@transaction.atomic
def erase(
    user: User | None,
    person_ids: Collection[int],
    *,
    shown: Collection[int] | None = None,
    ticks: Mapping[str, bool] | None = None,
) -> int:
    """Returns how many possible mentions were left.

    `shown` are the resumes that the user agreed to lose, to which a merge may have added since. `ticks` says
    for each mention's key whether it goes. Without them, the sure ones do.
    """
    resumes = lock(person_ids)
    if Person.objects.filter(pk__in=person_ids).count() < len(person_ids):
        raise Gone("This person is gone: erased already, or merged with another.")
    if shown is not None and not {each.pk for each in resumes} <= set(shown):
        raise ErasureError("This person has more files than when the page was opened. Look again.")
    check(user, person_ids)

    found = mentions_of(user, person_ids)
    if ticks is not None and any(each.key not in ticks for each in found):
        raise ErasureError("There are possible mentions that the page did not list. Look at them too.")
    going = [each for each in found if (each.hit.sure if ticks is None else ticks[each.key])]
    mentions.take_out(each for each in going if each.column)
    whole = [each.rows[0] for each in going if not each.column]
    _empty(Upload.objects.filter(pk__in=[row.pk for row in whole if isinstance(row, Upload)]))
    waiting_mail.take_out(user, [row.pk for row in whole if isinstance(row, Mail)])
    for person in Person.objects.filter(pk__in=person_ids):
        applications = list(person.applications.values_list("pk", flat=True))
        log.record(log.Action.ERASED, user, applications=applications, person=person.pk)
        webhooks.announce_erased(person.applications.all())
        erasure = Erasure.objects.create(erased_by=user, person=person.pk, scrub_due_at=Now())
        _empty(Upload.objects.filter(resume__person=person))
        _delete(person.resumes.all(), erasure)
        person.delete()
    _forget_messages()
    transaction.on_commit(lambda: _delete_files(person_ids), robust=True)
    return len(found) - len(going)


def erase_application(application: Application) -> None:
    """The caller has locked the person. A file that was sent to another opening too stays with that one."""
    person, opening = application.person, application.opening
    log.record(log.Action.EXPIRED, opening=opening.pk, applications=[application.pk], person=person.pk)
    webhooks.announce_erased(person.applications.filter(pk=application.pk))
    erasure = _expiry_in(opening, person.pk)
    _empty(application.uploads.all())
    application.delete()
    _delete(person.resumes.filter(uploads=None), erasure)
    if person.resumes.exists():
        facts.update_name(person.pk)
    else:
        person.delete()
    _forget_messages()


@transaction.atomic
def erase_line(user: User, upload: Upload) -> None:
    """Erases the name of a file that was never stored, which is all that is kept of its sender."""
    opening = upload.batch.opening
    if any(
        Retention.objects.filter(opening=opening).select_for_update().values_list("legal_hold", flat=True)
    ):
        raise ErasureError(f"“{opening}” is under a legal hold, so its ledger cannot be changed.")
    if upload.resume_id:
        raise ErasureError("This file was stored. Erase its applicant instead.")
    if _empty(Upload.objects.filter(pk=upload.pk).exclude(name="")):
        log.record(log.Action.ERASED_LINE, user, opening=opening.pk, batch=upload.batch_id)
        Erasure.objects.create(erased_by=user, scrub_due_at=Now())


def erase_unstored(opening: Opening, uploads: QuerySet[Upload]) -> None:
    if count := _empty(uploads):
        log.record(log.Action.EXPIRED, opening=opening.pk, unstored_files=count)
        _expiry_in(opening, None)


def lock(person_ids: Collection[int]) -> list[Resume]:
    """Until the transaction ends, nothing is added to these people and no hold begins on their openings."""
    with connection.cursor() as cursor:
        # One at a time: each rewrites other people's notes, and would put back a name that another took out.
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [AdvisoryLock.ERASING])
    resumes = Resume.objects.filter(person__in=person_ids).select_for_update().order_by("pk")
    # Resumes first, as intake, merging and the workers lock them.
    list(resumes.values_list("pk"))
    list(Person.objects.filter(pk__in=person_ids).select_for_update().order_by("pk"))
    applications = Application.objects.filter(person__in=person_ids)
    list(applications.select_for_update().order_by("pk"))
    retentions = Retention.objects.filter(opening__in=applications.values("opening"))
    list(retentions.select_for_update().order_by("pk"))
    # Again, for those of a merge that ended while the first query waited.
    return list(resumes.only("pk"))


def _openings(user: User | None) -> QuerySet[Opening]:
    return permissions.recruiting(user) if user else Opening.objects.all()


def _expiry_in(opening: Opening, person_id: int | None) -> Erasure:
    due_at = Now() + SCRUB_EXPIRED_AFTER
    return Erasure.objects.create(person=person_id, expired_in=opening, scrub_due_at=due_at)


def _empty(uploads: QuerySet[Upload]) -> int:
    """An empty line stays in the ledger, so that its counts still add up."""
    PendingShare.objects.filter(upload__in=uploads).delete()
    Receipt.objects.filter(batch__in=uploads.values("batch")).update(content="")
    return uploads.update(name="", email="", reason="", resume=None, application=None, duplicate_of=None)


def _delete(resumes: QuerySet[Resume], erasure: Erasure) -> None:
    Leftover.objects.bulk_create(
        Leftover(erasure=erasure, sha256=each.sha256, sender=each.sender) for each in resumes
    )
    # An audit saves its trials under this lock, and not under the resume's.
    list(AuditedResume.objects.filter(resume__in=resumes).select_for_update())
    resumes.delete()


def _delete_files(person_ids: Collection[int]) -> None:
    erasures = Erasure.objects.filter(person__in=person_ids)
    while leftovers.delete_next(Leftover.objects.filter(erasure__in=erasures)):
        pass


def _forget_messages() -> None:
    """A message such as "Moved Ines Lind to Offer" waits in a session until its user opens a page."""
    Session.objects.filter(expire_date__lt=Now()).delete()
    store = SessionStore()
    for key, stored in Session.objects.values_list("session_key", "session_data"):
        content = store.decode(stored)
        if content.pop("_messages", None):
            Session.objects.filter(pk=key, session_data=stored).update(session_data=store.encode(content))
