"""Addresses that are told what happens, and what was sent to them. A delivery holds ids, and never a name."""

import base64
import secrets
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from recruiter.models.contents.set_aside import SetAside
from recruiter.models.jobs import Leased
from recruiter.models.merges import FormerApplication
from recruiter.models.openings import Application, Upload

SECRET_PREFIX = "whsec_"


class EventType(models.TextChoices):
    RESUME_READ = "resume.read", "Resume read"
    STAGE_SET = "stage.set", "Stage set"
    PERSON_ERASED = "person.erased", "Person erased"
    TEST = "webhook.test", "Test"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    address = models.CharField(max_length=2000)
    events = ArrayField(models.CharField(max_length=20))  # each an `EventType`
    secret = models.TextField(default=new_secret, editable=False)
    paused = models.BooleanField(default=False, help_text="Deliveries wait until you clear this.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["address"],
                name="one_webhook_an_address",
                violation_error_message="There is a webhook with this address already.",
            )
        ]

    def __str__(self) -> str:
        # The rest of an address often holds a key.
        return f"Webhook {self.pk} to {self.host}"

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""


class Delivery(Leased):
    """One event for one webhook: a job while it waits, and a line of the log afterwards."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    # With a constraint, deleting a webhook could fail the change that is being announced at that moment.
    webhook = models.ForeignKey(Webhook, models.CASCADE, db_constraint=False, related_name="deliveries")
    # Not the row's id, which a restored backup would give out a second time.
    message_id = models.UUIDField(default=uuid4)
    event = models.CharField(max_length=20, choices=EventType)
    data = models.JSONField(default=dict)
    happened_at = models.DateTimeField(db_default=Now())
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tried_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        verbose_name = "webhook delivery"
        verbose_name_plural = "webhook deliveries"
        indexes = [
            models.Index(
                fields=["webhook", "id"], condition=models.Q(state="waiting"), name="waiting_deliveries"
            ),
            models.Index(fields=["due_at"], name="delivery_age"),
            models.Index(models.F("data__application_id"), name="delivery_application"),
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"


# Call these in the transaction that makes the change, so that both happen or neither does.


def announce_read(uploads: models.QuerySet[Upload]) -> None:
    """A letter or a logo is no resume, and its application may be about to end."""
    no_resumes = SetAside.objects.filter(opening=None).values("resume")
    resumes = uploads.filter(duplicate_of=None).exclude(resume__in=no_resumes)
    ids = resumes.values("application_id", "resume_id", opening_id=models.F("batch__opening"))
    _announce(EventType.RESUME_READ, ids)


def announce_stages(applications: Iterable[Application]) -> None:
    _announce(EventType.STAGE_SET, (_ids(each) | {"stage": each.stage} for each in applications))


def announce_erased(applications: models.QuerySet[Application]) -> None:
    """Before they are deleted. What was said of them earlier goes too, whether it was sent or not."""
    ids = ids_of(applications)
    about(ids).delete()
    _announce(EventType.PERSON_ERASED, ({"opening_id": ids[pk], "application_id": pk} for pk in sorted(ids)))


def ids_of(applications: models.QuerySet[Application]) -> dict[int, int]:
    """Each id with its opening. A receiver may still know an application by its id from before a merge."""
    former = FormerApplication.objects.filter(application__in=applications)
    # A separation can leave a former id with one side, while the other side goes by it.
    former = former.exclude(models.Exists(Application.objects.filter(pk=models.OuterRef("former_id"))))
    return dict(
        [*applications.values_list("pk", "opening"), *former.values_list("former_id", "application__opening")]
    )


def about(application_ids: Iterable[int]) -> models.QuerySet[Delivery]:
    return Delivery.objects.filter(data__application_id__in=list(application_ids))


def _ids(application: Application) -> dict[str, int | str]:
    return {"opening_id": application.opening_id, "application_id": application.pk}


def _announce(event: EventType, messages: Iterable[Mapping[str, object]]) -> None:
    if webhooks := list(Webhook.objects.filter(events__contains=[event]).values_list("pk", flat=True)):
        deliveries = (Delivery(webhook_id=pk, event=event, data=data) for data in messages for pk in webhooks)
        Delivery.objects.bulk_create(deliveries, batch_size=2000)
