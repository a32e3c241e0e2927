"""The admin's home: what needs attention and the two main jobs, above Django's list of tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.admin import AdminSite
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.intake import ledger
from recruiter.intake.mailbox import schedule
from recruiter.models import Batch, Delivery, Mail, log
from recruiter.privacy.models import Erasure
from recruiter.processing import upgrades
from recruiter.review.queue import Queue, lost_decisions
from recruiter.service import status


class Concern(NamedTuple):
    text: str
    link: str
    address: str


class Site(AdminSite):
    site_header = site_title = "Verbatim admin"
    index_title = "Administration"
    index_template = "admin/home.html"

    def get_urls(self) -> list[Any]:
        read_again = self.admin_view(require_POST(self.read_again_view))
        return [path("read-again/", read_again, name="read_again"), *super().get_urls()]

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        queue = Queue(permissions.applications(permissions.user_of(request)))
        waiting = upgrades.queued()
        context = {
            "to_review": queue.size,
            "reported": queue.facts.filter(reported=True).count(),
            "concerns": list(_concerns()),
            "outdated": upgrades.outdated().aggregate(
                queued=Count("pk", filter=waiting), left=Count("pk", filter=~waiting)
            ),
        }
        return super().index(request, context)

    def read_again_view(self, request: HttpRequest) -> HttpResponse:
        if count := upgrades.read_again():
            tasks.wake_workers()
            log.record(log.Action.EXTRACTED_AGAIN, permissions.user_of(request), resumes=count)
            messages.success(request, f"{_counted(count, 'resume')} will be read again.")
        else:
            messages.info(request, "No resume is left to queue.")
        return redirect("admin:index")


def _concerns() -> Iterator[Concern]:
    if any(depth.waiting and not depth.has_worker for depth in status.depths()):
        address = reverse("admin:recruiter_heartbeat_changelist")
        yield Concern("Work is waiting, and no worker is running for it.", "See the status", address)
    mailbox = reverse("admin:recruiter_mail_changelist")
    if problem := schedule.problem():
        yield Concern(f"Applications by email are held up. {problem}", "See the mailbox", mailbox)
    if count := Mail.waiting().count():
        text = f"{_counted(count, 'email')} {pluralize(count, 'waits,wait')} for an opening."
        yield Concern(text, f"Assign {pluralize(count, 'it,them')}", mailbox)
    if count := lost_decisions().count():
        text = f"{_counted(count, 'decision')} on facts could not be carried over to a newer reading."
        yield Concern(text, f"Check {pluralize(count, 'it,them')}", reverse("admin:recruiter_fact_lost"))
    for batch in ledger.left_broken(Batch.objects.select_related("opening")):
        address = reverse("admin:recruiter_batch_change", args=[batch.pk])
        yield Concern(f"An upload to {batch.opening} broke off.", "See what arrived", address)
    if Erasure.objects.filter(~Q(scrub_problem="") | Q(leftovers__problem__gt="")).exists():
        address = reverse("admin:privacy_erasure_changelist")
        yield Concern("An erasure could not be finished.", "See why", address)
    if count := Delivery.objects.filter(state=Delivery.State.FAILED).count():
        address = f"{reverse('admin:recruiter_delivery_changelist')}?state__exact=failed"
        yield Concern(f"{_counted(count, 'event')} did not reach a webhook.", "See the deliveries", address)
    if Delivery.objects.filter(state=Delivery.State.WAITING, webhook__paused=True).exists():
        address = reverse("admin:recruiter_webhook_changelist")
        yield Concern("Deliveries are waiting for a webhook that is paused.", "See the webhooks", address)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
