"""Personal tokens for the API. Only a hash is stored, so a token can be shown once and never again."""

import hashlib
import secrets

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from recruiter.models import Token, log

PREFIX = "verbatim_"  # so that a secret scanner, or a person, knows one on sight


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ["name", "read_only"]


class NameTaken(Exception):
    """Its message is for the person who asked."""


@transaction.atomic
def make(user: User, name: str = "", *, read_only: bool = False, by: User | None = None) -> str:
    """A name is taken once, so that a double click or a reload leaves no token that nobody has seen."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if name and user.tokens.filter(name=name).exists():
        raise NameTaken("A token has this name already. If it was not copied, revoke it and make it again.")
    secret = PREFIX + secrets.token_hex(32)
    token = user.tokens.create(name=name, sha256=_hashed(secret), read_only=read_only)
    log.record(log.Action.MADE_TOKEN, by, account=user.pk, token=token.pk, read_only=read_only)
    return secret


@transaction.atomic
def revoke(tokens: QuerySet[Token], *, by: User) -> int:
    """Returns how many there were."""
    going = list(tokens.select_for_update())
    for token in going:
        log.record(log.Action.REVOKED_TOKEN, by, account=token.user_id, token=token.pk)
        token.delete()
    return len(going)


def use(secret: str) -> Token | None:
    """None unless the token is known and its user is active."""
    token = Token.objects.select_related("user").filter(sha256=_hashed(secret), user__is_active=True).first()
    if token and token.used_on != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token


def _hashed(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
