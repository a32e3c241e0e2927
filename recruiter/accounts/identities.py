"""Which account belongs to someone whom a single sign-on provider vouches for."""

import re
from dataclasses import dataclass
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import connection, transaction

from recruiter.accounts import first_admin, invitations
from recruiter.accounts.teams import TeamError
from recruiter.config.sign_on import Provider
from recruiter.models import Identity, log


@dataclass(frozen=True)
class Profile:
    issuer: str
    subject: str
    email: str
    email_verified: bool
    username: str
    first_name: str
    last_name: str

    @property
    def verified_email(self) -> str:
        return self.email if self.email_verified else ""

    @property
    def label(self) -> str:
        return self.email or self.username or f"{self.first_name} {self.last_name}".strip() or self.subject


class Refused(Exception):
    """Nobody was logged in. The message is for the person who tried."""


class NeedsPassword(Exception):
    """Nothing shows which account is theirs, and they get no new one."""


def owner(profile: Profile) -> User | None:
    return User.objects.filter(identities__issuer=profile.issuer, identities__subject=profile.subject).first()


def is_connected(user: User, provider: Provider | None) -> bool:
    issuers = user.identities.values_list("issuer", flat=True)
    return provider is not None and provider.issuer in {each.rstrip("/") for each in issuers}


@transaction.atomic
def account_for(profile: Profile, provider: Provider, *, invitation: str = "") -> User:
    """Finds the account, or makes one that is no admin. Raises `Refused` or `NeedsPassword`."""
    _one_at_a_time()
    user = owner(profile) or _by_email(profile) or _create(profile, provider, invitation)
    if not user.is_active:
        raise Refused("Your account has been deactivated. Ask an admin.")
    connect(user, profile)
    return user


@transaction.atomic
def connect(user: User, profile: Profile) -> None:
    """The caller knows that both are the same person. Raises `Refused`."""
    _one_at_a_time()
    if (current := owner(profile)) == user:
        return
    if current:
        raise Refused(f"{profile.label} is connected to another account.")
    if user.identities.filter(issuer=profile.issuer).exists():
        raise Refused(
            "The account is connected to someone else at the provider. An admin can disconnect it, "
            "or change its email."
        )
    user.identities.create(issuer=profile.issuer, subject=profile.subject)
    log.record(log.Action.CONNECTED_SIGN_ON, user)


def _by_email(profile: Profile) -> User | None:
    matching = list(User.objects.filter(email__iexact=profile.email)) if profile.email else []
    if not matching:
        return None
    # Whoever runs the provider can verify any email, and must not become an admin that way.
    if not profile.email_verified or len(matching) > 1 or matching[0].is_staff or matching[0].is_superuser:
        raise NeedsPassword
    return matching[0]


def _create(profile: Profile, provider: Provider, invitation: str) -> User:
    if first_admin.is_needed():  # any account would use up the link that makes the first admin
        raise Refused("Verbatim has no admin yet. Open the link that it printed when it started.")
    user = User(username=_free_username(profile), first_name=profile.first_name, last_name=profile.last_name)
    user.set_unusable_password()
    if provider.signs_up(profile.verified_email):
        user.save()
        log.record(log.Action.CHANGED_ACCOUNT, user, account=user.pk, change="added", admin=False)
    elif invitation:
        try:
            invitations.accept(invitation, user)  # at once, or one link could make many accounts
        except TeamError as error:
            raise Refused(f"The invitation does not work. {error}") from error
    else:
        raise NeedsPassword
    # Digests go there, and it could be anyone's until the provider has verified it.
    user.email = profile.verified_email or user.email
    user.save(update_fields=["email"])
    return user


def _free_username(profile: Profile) -> str:
    wanted = User.normalize_username(profile.verified_email or profile.username or profile.first_name)
    stem = re.sub(r"[^\w.@+-]", "", wanted)[:140] or "user"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def _one_at_a_time() -> None:
    """Two tabs that come back together must not make two accounts."""
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {Identity._meta.db_table} IN EXCLUSIVE MODE")
