from functools import partial
from typing import Any, Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, QueryDict
from ninja import Field, Query, Router, Schema

from recruiter.accounts import permissions
from recruiter.api import applicants, changes
from recruiter.api.errors import ApiError, or_error
from recruiter.api.paging import Pager, Removed, SyncedPage, Syncing
from recruiter.api.routes.openings import visible_opening
from recruiter.api.values import Input, PathId
from recruiter.applicants import masking, triage
from recruiter.grid.filters import Filter
from recruiter.grid.rows import rows
from recruiter.models import Application, FormerApplication, Stage, log
from recruiter.views.access import application_or_404, recruiting_for

router = Router(tags=["Applications"])


class AtStages(Syncing):
    stage: list[Stage] = Field([], description="Only those at one of these stages.")


class RemovedApplication(Removed):
    reason: Literal["erased", "merged", "unlisted"] = Field(
        description="An unlisted one is at another stage, is set aside, or is no longer shared with you."
    )
    merged_into: int | None = Field(description="If it is known, and you may see that one.")


class Applications(SyncedPage):
    items: list[applicants.BriefApplication]
    removed: list[RemovedApplication]


class NewStage(Input):
    stage: Stage


class StageSet(Schema):
    id: int
    stage: Stage
    changed: bool = Field(description="False if it was at that stage already.")


class Revealed(Schema):
    id: int
    changed: bool = Field(description="False if they were not masked.")


@router.get(
    "/openings/{opening_id}/applications",
    response=or_error({200: Applications}, 410),
)
def list_applications(request: HttpRequest, opening_id: PathId, asked: Query[AtStages]) -> dict[str, Any]:
    """The rows of the grid, with their column findings. A hiring manager gets those shared with them."""
    user = permissions.user_of(request)
    pager = Pager(request, asked, changes.viewpoint(user, visible_opening(request, opening_id)))
    opening = visible_opening(request, opening_id)  # again, so that it is no older than the bookmark
    grid = Filter(user, opening, QueryDict())
    listed = grid.everyone.filter(stage__in=asked.stage or Stage.values)
    page = pager.window(listed, partial(changes.applications, user, opening))
    log.record(log.Action.VIEWED_GRID, user, opening=opening.pk, applications=page.ids)
    return page.links | {
        "items": applicants.brief(request, rows(page.ids, grid.columns)),
        "removed": _removed(user, page.removed),
    }


@router.get(
    "/applications/{application_id}",
    response=or_error({200: applicants.WholeApplication}),
)
def get_application(request: HttpRequest, application_id: PathId) -> applicants.WholeApplication:
    """With its files' text and facts. The id of one that was merged gives the one that took it over."""
    user, application = permissions.user_of(request), application_or_404(request, application_id)
    found = rows([application.pk], Filter(user, application.opening, QueryDict()).columns)
    if not found:
        raise Http404
    for file in found[0].files:
        log.record(
            log.Action.VIEWED_RESUME,
            user,
            opening=application.opening_id,
            applications=[application.pk],
            resume=file.resume_id,
        )
    return applicants.whole(request, found[0])


@router.put("/applications/{application_id}/stage", response=or_error({200: StageSet}, 409))
@transaction.atomic
def set_stage(request: HttpRequest, application_id: PathId, body: NewStage) -> StageSet:
    """It is recorded as your decision, and can be undone on the applicant's page."""
    application = to_decide_on(request, application_id, lock=True)
    alone = Application.objects.filter(pk=application.pk)
    changed = triage.set_stage(permissions.user_of(request), alone, body.stage)
    return StageSet(id=application.pk, stage=body.stage, changed=bool(changed))


@router.post("/applications/{application_id}/reveal", response=or_error({200: Revealed}, 409))
def reveal_applicant(request: HttpRequest, application_id: PathId) -> Revealed:
    """Lifts the mask for good, and for everyone who may see the applicant. The log says who did."""
    application = to_decide_on(request, application_id)
    changed = masking.reveal(permissions.user_of(request), Application.objects.filter(pk=application.pk))
    return Revealed(id=application.pk, changed=bool(changed))


def to_decide_on(request: HttpRequest, application_id: int, *, lock: bool = False) -> Application:
    """A decision about an applicant who was merged since would be about someone else's files too."""
    application = application_or_404(request, application_id, lock=lock)
    recruiting_for(request, application.opening_id)
    if application.pk != application_id:
        raise ApiError(409, "merged", f"Nothing was done: it was merged into application {application.pk}.")
    return application


def _removed(user: User, ids: list[int]) -> list[RemovedApplication]:
    present = set(Application.objects.filter(pk__in=ids).values_list("pk", flat=True))
    former = FormerApplication.objects.filter(former_id__in=set(ids) - present)
    # Erasing a merged applicant deletes the record of the merge too. A letter that was given to its sender's
    # application leaves no record and no event, and counts as merged.
    ends = (log.Action.ERASED, log.Action.EXPIRED, log.Action.MERGED)
    ended = log.Event.objects.filter(action__in=ends, applications__overlap=ids)
    erased = {pk for each in ended.values_list("applications", flat=True) for pk in each}
    erased -= set(former.values_list("former_id", flat=True))
    visible = former.filter(application__in=permissions.applications(user))
    successors = dict(visible.values_list("former_id", "application"))
    return [
        RemovedApplication(
            id=pk,
            reason="unlisted" if pk in present else "erased" if pk in erased else "merged",
            merged_into=successors.get(pk),
        )
        for pk in ids
    ]
