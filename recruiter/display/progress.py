"""The context of ledger/_ledger.html."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from recruiter.intake import ledger
from recruiter.models import Batch, Outcome

LINES_A_PAGE = 100


def ledger_context(request: HttpRequest, batch: Batch) -> dict[str, Any]:
    tally, lines = ledger.tally(batch.uploads.all()), ledger.lines(batch)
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
