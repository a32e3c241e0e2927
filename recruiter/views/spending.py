"""The dialog in which a recruiter puts the opening's questions to the model."""

from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from recruiter import tasks
from recruiter.accounts import permissions
from recruiter.answering import model_answers, switch
from recruiter.grid import progress, spending
from recruiter.grid.filters import Filter
from recruiter.grid.rows import rows
from recruiter.models import Column, log
from recruiter.queues import COLUMNS
from recruiter.views.access import recruiting_for


def ask_model(request: HttpRequest, opening_id: int) -> HttpResponse:
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    if not switch.is_on():
        problem = (
            "An admin has turned questions to the model off."
            if settings.ENDPOINT
            else "No model is connected."
        )
        return render(request, "grid/_column_problem.html", {"problem": problem})
    if request.method == "POST":
        use = request.POST.get("use", "")
        if use not in Column.ModelUse.values:
            raise BadRequest
        spending.ask(opening, Column.ModelUse(use))
        log.record(log.Action.CHANGED_COLUMNS, user, opening=opening.pk, change="model", use=use)
        tasks.wake(COLUMNS)
        if use != Column.ModelUse.PREVIEW:
            return HttpResponse(status=204, headers={"HX-Refresh": "true"})

    questions = spending.questions(opening)
    uses = {each.model_use for each in questions}
    context: dict[str, Any] = {
        "opening": opening,
        "endpoint": settings.ENDPOINT,
        "questions": questions,
        "uses": uses,
        "everyone": spending.estimate(opening),
        "preview": spending.estimate(opening, preview=True),
        "failed": spending.failures(opening),
    }
    if Column.ModelUse.PREVIEW in uses:
        ids = model_answers.previewed(opening.pk)
        log.record(log.Action.VIEWED_GRID, user, opening=opening.pk, applications=ids)
        context |= {
            "rows": rows(ids, questions),
            "answering": progress.of(Filter(user, opening, QueryDict())),
        }
    return render(request, "grid/_ask_model.html", context)
