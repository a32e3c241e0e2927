"""Who may see what. Views fetch objects through here and nowhere else.

Every account sees every opening. All other rules derive from `openings`, so narrowing it narrows them.
"""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest

from recruiter.models import Batch, Fact, Opening, Resume, Upload


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def is_admin(user: User | AnonymousUser) -> bool:
    return user.is_active and user.is_staff


def openings(user: User) -> QuerySet[Opening]:
    return Opening.objects.all() if user.is_active else Opening.objects.none()


def batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.filter(opening__in=openings(user))


def uploads(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(batch__opening__in=openings(user))


def resumes(user: User) -> QuerySet[Resume]:
    return Resume.objects.filter(pk__in=uploads(user).values("resume"))


def facts(user: User) -> QuerySet[Fact]:
    return Fact.objects.filter(resume__in=resumes(user))
