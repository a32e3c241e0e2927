"""Webhooks, and the log of their deliveries."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.admin.base import LogsChanges, RecordAdmin, found
from recruiter.models import Delivery, Webhook, log
from recruiter.models.connections.webhooks import EventType, new_secret
from recruiter.webhooks import deliveries

_EVENTS = [(each.value, each.label) for each in EventType if each != EventType.TEST]


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(
        max_length=2000,
        widget=forms.URLInput({"class": "vURLField"}),
        help_text="Each event is posted here, with ids and no names.",
    )
    events = forms.MultipleChoiceField(
        choices=_EVENTS,
        initial=[value for value, _ in _EVENTS],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one event."},
    )

    def clean_address(self) -> str:
        # Django's own check refuses a host with no dot, as containers have.
        address: str = self.cleaned_data["address"]
        try:
            parts = urlsplit(address)
            host = (parts.hostname or "").encode("idna")
            well_formed = parts.scheme in ("http", "https") and host and parts.port != 0
        except ValueError:
            well_formed = False
        if not well_formed or " " in address or not address.isprintable():
            raise ValidationError("Give an http or https address, such as https://ats.example.com/hook.")
        return address


class WebhookAdmin(LogsChanges, RecordAdmin):
    form = WebhookForm
    fields = ["address", "events", "paused"]
    list_display = ["__str__", "told_of", "state", "log_link"]
    change_form_template = "admin/webhook.html"
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    has_delete_permission = has_change_permission

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        counts = {
            state: Count("deliveries", filter=Q(deliveries__state=state)) for state in Delivery.State.values
        }
        return Webhook.objects.annotate(**counts).order_by("pk")

    @admin.display(description="Events")
    def told_of(self, webhook: Webhook) -> str:
        return ", ".join(EventType(each).label for each in webhook.events)

    @admin.display
    def state(self, webhook: Webhook) -> str:
        return "Paused" if webhook.paused else "On"

    @admin.display(description="Deliveries")
    def log_link(self, webhook: Webhook) -> str:
        counts = ", ".join(f"{getattr(webhook, state):,} {state}" for state in Delivery.State.values)
        return format_html('<a href="{}">{}</a>', _log_of(webhook), counts)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Webhooks"})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if Webhook.objects.count() >= deliveries.MOST_WEBHOOKS:
            messages.error(request, f"{deliveries.MOST_WEBHOOKS} webhooks are the most. Delete one first.")
            return redirect("admin:recruiter_webhook_changelist")
        return super().add_view(request, form_url, extra_context)

    def response_add(self, request: HttpRequest, obj: Webhook, post_url_continue: Any = None) -> HttpResponse:
        messages.success(request, "The webhook was added. Give its secret to the receiver, then send a test.")
        return redirect("admin:recruiter_webhook_change", obj.pk)

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every delivery, and refuse because nobody may delete those by themselves."""
        counts = {"webhooks": len(objs), "deliveries": Delivery.objects.filter(webhook__in=objs).count()}
        return [str(each) for each in objs], counts, set(), []

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        log.record(log.Action.CHANGED_WEBHOOK, permissions.user_of(request), webhook=pk, **details)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.act_view))
        return [path("<str:pk>/act/", view, name="recruiter_webhook_act"), *super().get_urls()]

    def act_view(self, request: HttpRequest, pk: str) -> HttpResponse:
        webhook = found(Webhook.objects.all(), pk)
        match request.POST.get("do"):
            case "test":
                webhook.deliveries.create(event=EventType.TEST)
                waits = "waits until the pause ends" if webhook.paused else "is queued"
                messages.info(request, f"A test {waits}. Reload this page to see what became of it.")
                return redirect(_log_of(webhook))
            case "secret":
                with transaction.atomic():
                    Webhook.objects.filter(pk=webhook.pk).update(secret=new_secret())
                    self.record_change(request, webhook.pk, fields=["secret"])
                messages.success(request, "The secret was replaced. Give the new one to the receiver.")
                return redirect("admin:recruiter_webhook_change", webhook.pk)
        raise BadRequest


class DeliveryAdmin(RecordAdmin):
    list_display = ["happened_at", "event", "ids", "webhook", "outcome", "attempts", "message_id"]
    list_display_links = None
    fields = ["happened_at", "event", "ids", "webhook", "outcome", "attempts", "message_id"]
    list_filter = ["state", "event", "webhook"]
    list_select_related = ["webhook"]
    ordering = ["-id"]
    actions = ["send_again"]

    @admin.display
    def ids(self, delivery: Delivery) -> str:
        return ", ".join(f"{key.removesuffix('_id')} {value}" for key, value in sorted(delivery.data.items()))

    @admin.display
    def outcome(self, delivery: Delivery) -> str:
        if delivery.state != Delivery.State.WAITING:
            return f"{delivery.get_state_display()}. {delivery.problem}"
        if delivery.webhook.paused:
            return f"Waiting: the webhook is paused. {delivery.problem}"
        if delivery.due_at <= timezone.now():
            return f"Waiting. {delivery.problem}"
        if delivery.leased:
            return "Being sent."
        due_at = date_format(timezone.localtime(delivery.due_at), "j M, H:i:s T")
        return f"{delivery.problem} The next attempt is on {due_at}."

    @admin.action(description="Send again")
    def send_again(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> None:
        if count := deliveries.send_again(permissions.user_of(request), queryset):
            messages.success(request, f"{count:,} deliver{pluralize(count, 'y is,ies are')} queued again.")
        else:
            messages.info(request, "Nothing was queued: what you chose is being sent just now.")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = f"Webhook deliveries of the last {deliveries.KEPT_FOR.days} days"
        return super().changelist_view(request, {"title": title})


def _log_of(webhook: Webhook) -> str:
    return f"{reverse('admin:recruiter_delivery_changelist')}?webhook__id__exact={webhook.pk}"
