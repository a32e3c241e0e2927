"""The state of the service itself."""

from enum import IntEnum

from django.db import models
from django.db.models.functions import Now


class Pause(models.Model):
    """No model run starts while a row of this table exists."""

    class Cause(models.TextChoices):
        ADMIN = "admin"
        OUTAGE = "outage"

    cause = models.CharField(max_length=10, choices=Cause, primary_key=True)
    since = models.DateTimeField(db_default=Now())
    # Of an outage.
    problem = models.TextField(blank=True)
    tries = models.PositiveIntegerField(default=0)
    next_try_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.problem or "An admin paused them."


class Heartbeat(models.Model):
    """What a `serve` last saw of one of its processes."""

    machine = models.TextField()
    name = models.TextField()
    running = models.BooleanField()
    restarts = models.PositiveIntegerField()
    memory = models.PositiveBigIntegerField()  # bytes
    seen_at = models.DateTimeField(db_default=Now())

    class Meta:
        ordering = ["machine", "name"]
        verbose_name_plural = "status"
        constraints = [models.UniqueConstraint(fields=["machine", "name"], name="one_heartbeat_a_process")]

    def __str__(self) -> str:
        return f"The {self.name} on {self.machine}"


class AdvisoryLock(IntEnum):
    """The keys of the Postgres locks that keep several machines from doing one thing at once."""

    MIGRATING = 0x7665_0001
    SWEEPING = 0x7665_0002
    ERASING = 0x7665_0003
    SCRUBBING = 0x7665_0004
    NAMING_OPENINGS = 0x7665_0010
