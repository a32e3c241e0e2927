"""The mail that waits for an admin, and what became of every other message."""

from io import BytesIO

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path

from recruiter.accounts import permissions
from recruiter.admin.base import RecordAdmin
from recruiter.intake import ledger
from recruiter.intake.mailbox import delivery, schedule
from recruiter.models import Mail, MailPoll, MailRoute, Opening, log
from recruiter.privacy import waiting_mail

A_PAGE = 50


class MailboxAdmin(RecordAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.waiting_view), name="recruiter_mail_changelist"),
            path("ledger/", view(self.ledger_view), name="recruiter_mail_ledger"),
            path("<int:mail_id>.eml", view(self.download_view), name="recruiter_mail_download"),
        ]

    def waiting_view(self, request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            self._act(request)
            return redirect(request.get_full_path())
        self.log_view(request)
        text = request.GET.get("q", "").replace("\0", "").strip()
        found = Q(text__icontains=text) | Q(sender__icontains=text) | Q(file_names__icontains=text)
        waiting = permissions.waiting_mail(permissions.user_of(request)).filter(found)
        context = {
            "page": Paginator(waiting.select_related("opening"), A_PAGE).get_page(request.GET.get("page")),
            "text": text,
            "openings": Opening.objects.exclude(status=Opening.Status.ARCHIVED).order_by("name"),
            "routes": MailRoute.objects.exclude(tag="", folder="").select_related("opening").order_by("-pk"),
            "days": settings.MAILBOX_DAYS,
        }
        return self._page(request, "admin/mailbox/waiting.html", context)

    def ledger_view(self, request: HttpRequest) -> HttpResponse:
        mails = Mail.objects.defer(*Mail.PERSONAL).select_related("batch", "opening")
        page = Paginator(mails, A_PAGE).get_page(request.GET.get("page"))
        lines = [(mail, mail.batch and ledger.tally_of(mail.batch)) for mail in page]
        return self._page(request, "admin/mailbox/ledger.html", {"page": page, "lines": lines})

    def download_view(self, request: HttpRequest, mail_id: int) -> HttpResponseBase:
        user = permissions.user_of(request)
        mail = get_object_or_404(permissions.waiting_mail(user), pk=mail_id, refusal="")
        log.record(log.Action.DOWNLOADED_MAIL, user, email=mail.pk)
        content = BytesIO(mail.content)
        return FileResponse(
            content, content_type="message/rfc822", as_attachment=True, filename=f"{mail}.eml"
        )

    def _page(self, request: HttpRequest, template: str, context: dict[str, object]) -> HttpResponse:
        counts = {"waiting": Mail.waiting().count(), "taken": Mail.objects.count()}
        return self.page(request, template, {"title": "Mailbox", **mailbox_status(), **counts, **context})

    def _act(self, request: HttpRequest) -> None:
        action, chosen = request.POST.get("action"), _posted_ids(request, "mail")
        if action == "check":
            schedule.check_now()
            messages.info(request, "The mailbox will be checked within a few seconds.")
        elif not chosen:
            messages.error(request, "Select at least one email first.")
        elif action == "assign":
            _assign(request, chosen)
        elif action == "erase":
            _erase(request, chosen)
        else:
            raise BadRequest


def mailbox_status() -> dict[str, object]:
    """For admin/mailbox/_status.html."""
    return {
        "mailbox_address": settings.MAILBOX and settings.MAILBOX.address,
        "mailbox_problem": schedule.problem(),
        "mailbox_poll": MailPoll.objects.first(),
    }


def _assign(request: HttpRequest, chosen: list[int]) -> None:
    user = permissions.user_of(request)
    opening = permissions.recruiting(user).filter(pk__in=_posted_ids(request, "opening")).first()
    if opening is None:
        messages.error(request, "Choose an opening first.")
        return
    assigned = 0
    try:
        for mail_id in chosen:
            assigned += delivery.assign(user, mail_id, opening)
    except OSError as error:
        messages.error(
            request, f"The server could not store the files ({error.strerror}). The rest still waits."
        )
    else:
        if left := len(chosen) - assigned:
            messages.info(request, f"{_emails(left)} assigned or erased already.")
    if assigned:
        messages.success(request, f"{_emails(assigned)} assigned to {opening}.")


def _erase(request: HttpRequest, chosen: list[int]) -> None:
    if "sure" not in request.POST:
        messages.error(request, "Nothing was erased. Tick the box to confirm that this cannot be undone.")
        return
    erased = waiting_mail.erase(permissions.user_of(request), chosen)
    if erased:
        messages.success(request, f"{_emails(erased)} erased here. The mail server keeps its own copy.")
    if held := Mail.waiting().filter(pk__in=chosen).count():
        messages.error(request, f"{_emails(held)} not erased, because of a legal hold.")
    if left := len(chosen) - erased - held:
        messages.info(request, f"{_emails(left)} assigned or erased already.")


def _posted_ids(request: HttpRequest, name: str) -> list[int]:
    return sorted({int(each) for each in request.POST.getlist(name) if each.isdecimal() and len(each) < 19})


def _emails(count: int) -> str:
    return f"{count:,} email{pluralize(count, ' was,s were')}"
