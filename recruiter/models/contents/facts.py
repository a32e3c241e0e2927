"""What people decided, and the facts that stand once those decisions are laid over an extraction."""

import hashlib
from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone

from extraction import facts
from extraction.serialise import from_json
from recruiter.models.resumes import Resume


class Decision(models.Model):
    """It points at text by anchors, not at a fact, so it outlives the extraction.

    Only ever appended, except that erasing someone else takes their name out of `note`.
    """

    class Action(models.TextChoices):
        REPORT = "report", "Reported"
        ACCEPT = "accept", "Accepted"
        CORRECT = "correct", "Corrected"
        REJECT = "reject", "Rejected"
        ADD = "add", "Added"
        UNDO = "undo", "Undone"

    resume = models.ForeignKey(Resume, models.CASCADE, related_name="decisions")
    action = models.CharField(max_length=10, choices=Action)
    kind = models.CharField(max_length=40)
    value = models.TextField()
    target = models.JSONField(null=True)  # the anchor of the fact that was decided on
    result = models.JSONField(null=True)  # the anchor of the text that the person confirmed
    entry = models.JSONField(null=True)  # an anchor inside the job or degree
    # The fact's `key` at the time. Keys shift, so it only settles what the anchors leave open.
    key = models.CharField(max_length=120, blank=True, db_default="")
    note = models.TextField(blank=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Decision {self.pk}"


class LostDecision(models.Model):
    """A decision that fits no fact of the current extraction. `processing.facts.rebuild` finds them."""

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="lost")
    dismissed = models.BooleanField(default=False)  # an admin has looked at it

    class Meta:
        ordering = ["decision_id"]

    def __str__(self) -> str:
        return f"Lost decision {self.pk}"


class Fact(models.Model):
    """Derived: `processing.facts.rebuild` is the only writer. The columns repeat `record` for queries."""

    class State(models.TextChoices):
        VERIFIED = "verified"
        UNSTABLE = "unstable"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    resume = models.ForeignKey(Resume, models.CASCADE, related_name="facts", db_index=False)
    key = models.CharField(max_length=120)  # keeps the row, and so its address, across rebuilds
    kind = models.CharField(max_length=40)
    entry = models.CharField(max_length=40, blank=True)
    value = models.TextField()
    start = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State)
    reported = models.BooleanField(default=False)
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="facts")  # the latest
    record = models.JSONField()

    class Meta:
        ordering = ["start", "id"]
        verbose_name_plural = "review queue"
        constraints = [models.UniqueConstraint(fields=["resume", "key"], name="fact_key")]
        indexes = [
            models.Index(
                fields=["-reported", "resume", "start", "id"],
                condition=models.Q(state="unstable") | models.Q(reported=True),
                name="review_queue",
            )
        ]

    def __str__(self) -> str:
        return f"Fact {self.pk}"

    @cached_property
    def evidence(self) -> facts.Fact:
        return from_json(facts.Fact, self.record)

    @property
    def version(self) -> str:
        """Changes when the fact does, so that nobody decides on something that they have not seen."""
        seen = (self.decision_id, self.value, self.start, [each.span for each in self.evidence.alternatives])
        return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]
