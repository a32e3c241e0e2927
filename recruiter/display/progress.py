"""The contexts of the ledgers and of their list."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from recruiter.intake import ledger
from recruiter.models import Batch, Mail, Opening, Outcome, Submission

LINES_A_PAGE = 100
BATCHES_A_PAGE = 25
RECENT_BATCHES = 3


def ledger_context(request: HttpRequest, batch: Batch) -> dict[str, Any]:
    tally, lines = ledger.tally_of(batch), ledger.lines(batch)
    outcome = request.GET.get("outcome", "")
    if outcome in Outcome.values:
        lines = lines.filter(outcome=outcome)
    return {
        "batch": batch,
        "tally": tally,
        "outcome": outcome,
        "outcomes": [(each.value, getattr(tally, each.value)) for each in Outcome],
        "page": Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page")),
    }


def batches_context(opening: Opening, *, page: str | None = None, recent: bool = False) -> dict[str, Any]:
    by_applicant = Exists(Submission.objects.filter(resume__uploads__batch=OuterRef("pk")))
    by_mail = Exists(Mail.objects.filter(batch=OuterRef("pk")))
    batches = opening.batches.select_related("sent_by").annotate(by_applicant=by_applicant, by_mail=by_mail)
    pages = Paginator(batches, RECENT_BATCHES if recent else BATCHES_A_PAGE)
    shown = pages.get_page(page)
    return {
        "opening": opening,
        "page": shown,
        "tally": ledger.tally(ledger.uploads_to(opening)),
        "batches": [(each, ledger.title_of(each), ledger.tally_of(each)) for each in shown],
    }
