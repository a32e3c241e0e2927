"""The mailbox that applicants write to: where its mail goes, and what was taken from it."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from recruiter.models.jobs import Leased
from recruiter.models.openings import Batch, Opening


class MailRoute(models.Model):
    """The mail that goes to an opening: what is sent to its plus-address, and what is filed in its folder."""

    opening = models.OneToOneField(Opening, models.CASCADE, primary_key=True, related_name="mail_route")
    tag = models.CharField(max_length=40, blank=True)  # after the plus, in lower case
    folder = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tag"], condition=~models.Q(tag=""), name="one_opening_a_tag"),
            models.UniqueConstraint(
                fields=["folder"], condition=~models.Q(folder=""), name="one_opening_a_folder"
            ),
        ]

    def __str__(self) -> str:
        return f"Mail route of opening {self.pk}"


class MailPoll(Leased):
    """The one job that checks the mailbox. It is postponed after each round, and never closed."""

    checked_at = models.DateTimeField(null=True)  # when a round last ended without a problem

    def __str__(self) -> str:
        return "Checking the mailbox"


class MailFolder(models.Model):
    """How far a folder has been gone through. It only saves work: fingerprints prevent doubles."""

    source = models.TextField(unique=True)  # the account, the folder and the date from which mail is taken
    uid_validity = models.BigIntegerField(default=0)
    last_uid = models.BigIntegerField(default=0)
    attempted_uid = models.BigIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)  # at that message

    def __str__(self) -> str:
        return f"Mail folder {self.pk}"


class Mail(models.Model):
    """One message. The row outlives erasure and expiry, so that the message is never taken again."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        ERASED = "erased"
        EXPIRED = "expired"

    fingerprint = models.CharField(max_length=64, unique=True)
    # The same as `fingerprint` where only the headers could be fetched.
    header_fingerprint = models.CharField(max_length=64, db_index=True)
    taken_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    # While it waits, the opening that it was meant for, if any. Its retention and legal hold apply.
    opening = models.ForeignKey(Opening, models.SET_NULL, null=True, related_name="+")
    batch = models.OneToOneField(Batch, models.SET_NULL, null=True, related_name="mail")

    # The rest is personal data, and is kept only while the message waits.
    why_waiting = models.TextField(blank=True)
    sender = models.TextField(blank=True)  # the address alone
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)  # its heading and its body
    file_names = ArrayField(models.TextField(), default=list)
    file_hashes = ArrayField(models.CharField(max_length=64), default=list)
    content = models.BinaryField(default=b"")
    refusal = models.TextField(blank=True)  # why there is no content

    PERSONAL = ("why_waiting", "sender", "subject", "text", "file_names", "file_hashes", "content", "refusal")

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "mailbox"

    def __str__(self) -> str:
        return f"Email {self.pk}"

    @classmethod
    def waiting(cls) -> models.QuerySet["Mail"]:
        return cls.objects.filter(state=cls.State.WAITING).defer("content")

    @classmethod
    def emptied(cls) -> dict[str, object]:
        """For an update that ends the wait."""
        return {name: getattr(cls(), name) for name in cls.PERSONAL}
