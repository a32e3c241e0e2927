"""What the API keeps: who may call it, which uploads it has taken, and what has changed."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from recruiter.models.openings import Batch


class Token(models.Model):
    """It acts as its user. Revoking deletes the row."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    sha256 = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Token {self.pk}"


class Receipt(models.Model):
    """Recognises a request that has brought a batch already. Both hashes are keyed with the secret key."""

    batch = models.OneToOneField(Batch, models.CASCADE, primary_key=True, related_name="receipt")
    key = models.CharField(max_length=64, blank=True, db_index=True)  # of the client's Idempotency-Key
    # Of the files and their names. Erasing any of them empties it.
    content = models.CharField(max_length=64, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"Receipt of batch {self.pk}"


class Change(models.Model):
    """The transaction that last wrote something. It holds ids only, and outlasts what they name.

    Triggers write these, so that no way of changing a row can go unnoticed. Nothing is unique or constrained
    here, so adding a row never waits for another transaction.
    """

    class Kind(models.TextChoices):
        """What `key` is the id of. The comments say what `within` is."""

        ACCOUNT = "account"
        OPENING = "opening"
        MEMBERSHIP = "membership"  # the key is the opening, within the user
        APPLICATION = "application"  # within its opening
        DETAIL = "detail"  # the key is the application, of which a file, a cell or the like changed
        SHARE = "share"  # the key is the application, within the manager's membership
        PERSON = "person"
        RESUME = "resume"
        BATCH = "batch"  # within its opening
        UPLOAD = "upload"  # within its batch
        NOTE = "note"  # within its application
        MANAGERS_NOTE = "managers-note"  # the same, for a note that managers may read

    kind = models.CharField(max_length=20, choices=Kind)
    key = models.BigIntegerField()
    within = models.BigIntegerField()  # 0 where the kind has none
    transaction = models.BigIntegerField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["kind", "key"], name="change_of")]

    def __str__(self) -> str:
        return f"Change {self.pk}"
