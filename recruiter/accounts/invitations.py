"""Links with which someone joins a team. One works once, for a week, and only its hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, Expression, OuterRef, QuerySet
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from recruiter.accounts import mail, permissions, teams
from recruiter.accounts.names import name_of
from recruiter.accounts.teams import TeamError
from recruiter.models import Application, Event, Invitation, Opening, PendingShare, Role, Share, Upload, log

WORKS_FOR = timedelta(days=7)
KEPT_FOR = timedelta(days=30)  # after that, so that it can be renewed with what was shared
MOST_A_DAY = 100  # from one account


def pending(opening: Opening) -> QuerySet[Invitation]:
    """Expired ones too."""
    return opening.invitations.filter(accepted_by=None)


@transaction.atomic
def invite(user: User, opening: Opening, role: Role, email: str = "") -> tuple[Invitation, str]:
    """Returns the invitation and its token. The caller has checked that the user recruits for the opening."""
    # The second of two clicks waits here, and then finds the first.
    Opening.objects.select_for_update(no_key=True).get(pk=opening.pk)
    if email and opening.memberships.filter(user__email__iexact=email, user__is_active=True).exists():
        raise TeamError(f"{email} is on this team already.")
    if email and pending(opening).filter(email__iexact=email).exists():
        raise TeamError(f"{email} is invited already. The Team page can make them a new link.")
    invitation = Invitation(opening=opening, role=role, email=email)
    return invitation, renew(user, invitation)


def renew(user: User, invitation: Invitation) -> str:
    """Returns a new token. The one before stops working."""
    today = Event.objects.filter(user=user, action=log.Action.INVITED, at__gt=Now() - timedelta(days=1))
    if today.count() >= MOST_A_DAY:
        raise TeamError(f"An account can make {MOST_A_DAY} invitations a day. Try again tomorrow.")
    token = secrets.token_urlsafe(32)
    invitation.token_hash, invitation.mailed = _hash(token), False
    invitation.invited_by, invitation.expires_at = user, timezone.now() + WORKS_FOR
    invitation.save()
    _log(log.Action.INVITED, user, invitation)
    return token


def path(token: str) -> str:
    return reverse("invitation", args=[token])


def send(invitation: Invitation, token: str) -> None:
    """Raises `mail.NotSent`. It cannot wait in a queue, because the token is not stored."""
    context = {"invitation": invitation, "inviter": name_of(invitation.invited_by), "path": path(token)}
    subject = f"{context['inviter']} invites you to {invitation.opening}"
    mail.send(invitation.email, subject, "sharing/invitation_email.txt", context)
    Invitation.objects.filter(token_hash=_hash(token)).update(mailed=True)


def withdraw(user: User, invitation: Invitation) -> None:
    _log(log.Action.WITHDREW_INVITATION, user, invitation)
    invitation.delete()


def share(user: User, applications: Sequence[Application], invitation: Invitation, message: str) -> None:
    now = timezone.now()
    shares = [
        PendingShare(invitation=invitation, upload=upload, message=message, shared_by=user, shared_at=now)
        for upload in _files(applications)
    ]
    PendingShare.objects.bulk_create(
        shares,
        update_conflicts=bool(message),
        ignore_conflicts=not message,
        unique_fields=["invitation", "upload"],
        update_fields=["message", "shared_by", "shared_at"],
    )


def unshare(applications: Sequence[Application], invitation: Invitation) -> None:
    invitation.shares.filter(upload__application__in=applications).delete()


def has_every_file() -> Expression:
    """A condition on pending shares. A later merge adds files that nobody chose to show."""
    chosen = PendingShare.objects.filter(invitation=OuterRef(OuterRef("invitation")), upload=OuterRef("pk"))
    files = Upload.objects.filter(application=OuterRef("upload__application"), duplicate_of=None)
    return ~Exists(files.filter(~Exists(chosen)))


def will_see(invitation: Invitation, applications: Sequence[Application]) -> QuerySet[PendingShare]:
    """The shares of these applicants that accepting hands over."""
    return invitation.shares.filter(has_every_file(), upload__application__in=applications)


def find(token: str) -> Invitation | None:
    """Used and expired ones too. Looking changes nothing, since mail scanners open links."""
    return Invitation.objects.select_related("opening", "invited_by").filter(token_hash=_hash(token)).first()


def check(invitation: Invitation | None) -> Invitation:
    """Raises `TeamError` unless somebody can accept it."""
    if invitation is None:
        raise TeamError("It was withdrawn or replaced, or it was not copied whole. Ask for a new one.")
    if invitation.accepted_by_id:
        raise TeamError("It was used already. If that was you, log in.")
    if invitation.has_expired:
        raise TeamError(f"It has expired. Ask {name_of(invitation.invited_by)} for a new one.")
    if not permissions.can_recruit(invitation.invited_by, invitation.opening):
        raise TeamError("Whoever made it no longer recruits for the opening. Ask the team for a new one.")
    return invitation


def adds_nothing(invitation: Invitation, user: User) -> bool:
    """An inviter who tries their own link must neither use it up nor become a hiring manager."""
    recruits = invitation.opening.memberships.filter(user=user, role=Role.RECRUITER)
    return user == invitation.invited_by or recruits.exists()


def needs_login(invitation: Invitation) -> bool:
    """Whether the address has an account, of which a second would be a double.

    Only a link that was mailed tells, or an inviter could find out who has an account.
    """
    return invitation.mailed and User.objects.filter(email__iexact=invitation.email).exists()


@transaction.atomic
def accept(token: str, user: User) -> Invitation:
    """An unsaved user becomes a new account. Of an existing one, nothing changes but its teams."""
    list(Invitation.objects.filter(token_hash=_hash(token)).select_for_update())
    invitation = check(find(token))
    if user.pk is None:
        if needs_login(invitation):
            raise TeamError("This address has an account. Log in with it to accept.")
        # A copied link proves no address, and password resets and single sign-on trust an account's.
        user.email = invitation.email if invitation.mailed else ""
        user.save()
        log.record(log.Action.CHANGED_ACCOUNT, user, account=user.pk, change="added", admin=False)
    elif adds_nothing(invitation, user):
        raise TeamError("You recruit for this opening already. The link still works for someone else.")
    teams.set_role(invitation.opening, user, Role(invitation.role), by=invitation.invited_by)
    if invitation.role == Role.MANAGER:
        _hand_over(invitation, user)
    invitation.shares.all().delete()
    invitation.accepted_by = user
    invitation.save(update_fields=["accepted_by"])
    _log(log.Action.ACCEPTED_INVITATION, user, invitation)
    return invitation


def expire_all() -> int:
    """After a restore, since a backup does not know which links were withdrawn later. Returns how many."""
    return Invitation.objects.filter(accepted_by=None, expires_at__gt=Now()).update(expires_at=Now())


def delete_old() -> None:
    Invitation.objects.filter(expires_at__lt=Now() - KEPT_FOR).delete()


def _hand_over(invitation: Invitation, user: User) -> None:
    manager = invitation.opening.memberships.get(user=user)
    if invitation.columns is not None:
        teams.choose_columns(manager, invitation.columns)
    chosen = Application.objects.filter(pk__in=invitation.shares.values("upload__application"))
    applications = list(chosen.select_for_update(no_key=True).order_by("pk"))
    given = will_see(invitation, applications).select_related("upload").order_by("shared_at")
    latest = {each.upload.application_id: each for each in given}
    shares = [
        Share(application=each, manager=manager, shared_by_id=own.shared_by_id, message=own.message)
        for each in applications
        if (own := latest.get(each.pk))
    ]
    teams.give(shares)
    if shares:
        log.record(
            log.Action.SHARED,
            invitation.invited_by,
            opening=invitation.opening_id,
            applications=[each.application_id for each in shares],
            accounts=[user.pk],
        )


def _files(applications: Sequence[Application]) -> QuerySet[Upload]:
    return Upload.objects.filter(application__in=applications, duplicate_of=None)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _log(action: log.Action, user: User, invitation: Invitation) -> None:
    log.record(action, user, opening=invitation.opening_id, invitation=invitation.pk, role=invitation.role)
