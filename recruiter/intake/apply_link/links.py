"""What recruiters decide about an apply link: whether there is one, and what its page says."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction

from recruiter.models import Opening, log


class LinkError(Exception):
    """Nothing was changed. The message is for the person who asked."""


class ChangedMeanwhile(LinkError):
    pass


def opening_at(token: str) -> Opening | None:
    """Having the link is the one permission that its page asks for."""
    return Opening.objects.exclude(apply_token="").filter(apply_token=token).first()


def locked(opening: Opening) -> Opening:
    """As it is now. Until the transaction ends, it is not closed and its link is not changed."""
    # Without the key, so that uploads to the opening need not wait.
    return Opening.objects.select_for_update(no_key=True).get(pk=opening.pk)


@transaction.atomic
def turn_on(user: User, opening: Opening) -> None:
    """A second click keeps the link that the first one made."""
    opening = locked(opening)
    if not (opening.advert and opening.privacy_notices.exists()):
        raise LinkError("The apply link shows the advert and your privacy notice. Save both first.")
    if not opening.apply_token:
        _set_token(user, opening, _new_token(), "link-on")


@transaction.atomic
def replace(user: User, opening: Opening, token: str) -> None:
    """`token` is of the link that the user saw. A newer one may be posted on a job board by now."""
    opening = locked(opening)
    if not opening.apply_token:
        raise LinkError("The apply link is off, so there is none to replace.")
    if opening.apply_token != token:
        raise LinkError("The apply link has been replaced already. The current one is below.")
    _set_token(user, opening, _new_token(), "link-replaced")


@transaction.atomic
def turn_off(user: User, opening: Opening) -> None:
    opening = locked(opening)
    if opening.apply_token:
        _set_token(user, opening, "", "link-off")


def texts_of(opening: Opening) -> dict[str, str]:
    """With a `digest`, by which `write_texts` knows what the user saw."""
    notice = opening.privacy_notices.values_list("text", flat=True).first() or ""
    digest = hashlib.sha256(repr((opening.advert, notice)).encode()).hexdigest()[:16]
    return {"advert": opening.advert, "notice": notice, "digest": digest}


@transaction.atomic
def write_texts(user: User, opening: Opening, *, advert: str, notice: str, digest: str = "") -> None:
    opening = locked(opening)
    saved = texts_of(opening)
    if digest not in ("", saved["digest"]) and (advert, notice) != (saved["advert"], saved["notice"]):
        raise ChangedMeanwhile(
            "Someone saved the texts below since you opened this page. Saving again replaces them."
        )
    if opening.apply_token and not advert:
        raise LinkError("The apply link shows the advert. Turn the link off before you remove the advert.")
    if saved["notice"] and not notice:
        raise LinkError("A privacy notice can be rewritten, but not removed.")
    if advert != opening.advert:
        opening.advert = advert
        opening.save(update_fields=["advert"])
        log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="advert")
    if notice:
        write_notice(user, opening, notice)


@transaction.atomic
def write_notice(user: User, opening: Opening, text: str) -> None:
    latest = locked(opening).privacy_notices.first()
    if latest is None or latest.text != text:
        version = latest.version + 1 if latest else 1
        opening.privacy_notices.create(version=version, text=text, written_by=user)
        log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change="notice", version=version)


def _new_token() -> str:
    # No punctuation, which mail programs and job boards leave off the end of an address.
    return secrets.token_hex(16)


def _set_token(user: User, opening: Opening, token: str, change: str) -> None:
    opening.apply_token = token
    opening.save(update_fields=["apply_token"])
    opening.form_posts.all().delete()  # whoever used up the old link's hour does not have the new one
    log.record(log.Action.CHANGED_OPENING, user, opening=opening.pk, change=change)
