"""Who may see what. Views fetch objects through here and nowhere else.

There is one rule, `applications`: an admin sees all, a recruiter those of their openings, and a hiring
manager those shared with them. Files, facts and notes are visible through their application alone.
What is shown as it is stored (`originals`, `resumes` and `facts`) leaves out applicants who are masked.
"""

from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from recruiter.models import (
    MASKED,
    Application,
    Batch,
    Fact,
    Mail,
    Membership,
    Note,
    Opening,
    Resume,
    Role,
    Share,
    Upload,
)


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def is_admin(user: User | AnonymousUser) -> bool:
    return user.is_active and user.is_staff


def openings(user: User) -> QuerySet[Opening]:
    """The openings whose name and columns the user may see, in either role."""
    if is_admin(user):
        return Opening.objects.all()
    return Opening.objects.filter(pk__in=_memberships(user).values("opening"))


def recruiting(user: User) -> QuerySet[Opening]:
    """The openings in which the user sees everything and may change things."""
    if is_admin(user):
        return Opening.objects.all()
    return Opening.objects.filter(pk__in=_memberships(user).filter(role=Role.RECRUITER).values("opening"))


def can_recruit(user: User, opening: Opening) -> bool:
    return is_admin(user) or _memberships(user).filter(opening=opening, role=Role.RECRUITER).exists()


def recruits_all_of(user: User, person_ids: Collection[int]) -> bool:
    """Exporting or erasing a person reaches into every opening that they applied to."""
    theirs = Application.objects.filter(person__in=person_ids)
    return not theirs.exclude(opening__in=recruiting(user)).exists()


def can_create_openings(user: User) -> bool:
    """Everyone may, except someone whose only role is hiring manager."""
    return is_admin(user) or set(_memberships(user).values_list("role", flat=True)) != {Role.MANAGER}


def applications(user: User, opening: Opening | None = None) -> QuerySet[Application]:
    among = Application.objects.filter(opening=opening) if opening else Application.objects.all()
    # The rule below comes to the same, and the grid would spend a tenth of its time on its subqueries.
    if is_admin(user) or (opening and can_recruit(user, opening)):
        return among
    shared = Share.objects.filter(manager__in=_memberships(user)).values("application")
    return among.filter(Q(opening__in=recruiting(user)) | Q(pk__in=shared))


def batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.filter(opening__in=recruiting(user))


def waiting_mail(user: User) -> QuerySet[Mail]:
    """It is in no opening yet, so it is for admins alone."""
    return Mail.waiting() if is_admin(user) else Mail.objects.none()


def uploads(user: User) -> QuerySet[Upload]:
    """The files that were stored. A person's files for other openings are not among them."""
    return Upload.objects.filter(application__in=applications(user))


def originals(user: User) -> QuerySet[Upload]:
    """The files that the user may download, and see unmasked."""
    return Upload.objects.filter(application__in=applications(user).exclude(MASKED))


def resumes(user: User) -> QuerySet[Resume]:
    return Resume.objects.filter(pk__in=originals(user).values("resume"))


def facts(user: User) -> QuerySet[Fact]:
    return Fact.objects.filter(resume__in=resumes(user))


def notes(user: User, opening: Opening | None = None) -> QuerySet[Note]:
    if opening and can_recruit(user, opening):
        return Note.objects.filter(application__opening=opening)
    readable = Q(for_managers=True) | Q(application__opening__in=recruiting(user))
    return Note.objects.filter(readable, application__in=applications(user, opening))


def _memberships(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user) if user.is_active else Membership.objects.none()
