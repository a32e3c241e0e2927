from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from pydantic import StrictBool

from recruiter.accounts import permissions
from recruiter.api.errors import ApiError, invalid, or_error
from recruiter.api.routes.applications import to_decide_on
from recruiter.api.values import Id, Input, PathId
from recruiter.models import Application, Note, Upload, log
from recruiter.privacy import erasing
from recruiter.privacy.models import Leftover

router = Router(tags=["Erasure"])


class KeptFile(Schema):
    resume_id: int
    application_id: int
    opening_id: int
    file: str


class Alike(Schema):
    person_id: int
    reason: str
    files: list[KeptFile]


class Mention(Schema):
    key: str
    place: str
    before: str
    words: str
    after: str
    sure: bool


class Preview(Schema):
    person_id: int
    files: list[KeptFile] = Field(description="In every opening.")
    notes: int
    alike: list[Alike] = Field(description="Other applicants who may be the same person.")
    mentions: list[Mention] = Field(description="Where other applicants' records may name this person.")
    obstacle: str | None = Field(description="Why they cannot be erased now, such as a legal hold.")


class Supposing(Schema):
    same_people: list[Id] = Field([], description="Those in `alike` who would be erased too.")


class Erase(Input):
    sure: StrictBool = Field(description="True, to confirm that this cannot be undone.")
    same_people: list[Id] = Field([], description="Those in `alike` who are to be erased too.")
    different_people: list[Id] = Field([], description="The others in `alike`.")
    resume_ids: list[Id] | None = Field(None, description="Nothing is erased if they have any other file.")
    mentions: dict[str, StrictBool] | None = Field(
        None, description="For each mention's key, whether it is taken out. By default the sure ones are."
    )


class Erased(Schema):
    person_ids: list[int]
    mentions_left: int
    files_left: int = Field(description="The storage has not deleted these yet. Verbatim keeps trying.")


@router.get("/applications/{application_id}/erasure", response=or_error({200: Preview}, 409))
def preview_erasure(request: HttpRequest, application_id: PathId, asked: Query[Supposing]) -> Preview:
    """What erasing this person would do. It changes nothing."""
    user, application = permissions.user_of(request), to_decide_on(request, application_id)
    person = application.person_id
    chosen, alike = _gathered(user, application, asked.same_people)
    try:
        erasing.check(user, chosen)
        obstacle = None
    except erasing.ErasureError as error:
        obstacle = str(error)
    log.record(log.Action.VIEWED_PERSON, user, applications=[application.pk], person=person)
    return Preview(
        person_id=person,
        files=_files(user, person),
        notes=Note.objects.filter(application__person=person).count(),
        alike=[Alike(person_id=pk, reason=reason, files=_files(user, pk)) for pk, reason in alike.items()],
        mentions=[
            Mention(
                key=each.key,
                place=each.place,
                sure=each.hit.sure,
                **dict(zip(("before", "words", "after"), each.excerpt, strict=True)),
            )
            for each in erasing.mentions_of(user, chosen)
        ],
        obstacle=obstacle,
    )


@router.post("/applications/{application_id}/erasure", response=or_error({200: Erased}, 409))
def erase_person(request: HttpRequest, application_id: PathId, body: Erase) -> Erased:
    """In every opening, and for good."""
    user, application = permissions.user_of(request), to_decide_on(request, application_id)
    if not body.sure:
        raise invalid("sure", "Send true, to confirm that this cannot be undone.")
    if both := set(body.same_people) & set(body.different_people):
        raise invalid("different_people", f"Person {min(both)} is in same_people too.")
    chosen, alike = _gathered(user, application, body.same_people)
    if undecided := sorted(alike.keys() - {*chosen, *body.different_people}):
        message = f"Nothing was erased. Put each of {undecided} in same_people or in different_people."
        raise ApiError(409, "not-erased", message)
    try:
        left = erasing.erase(user, chosen, shown=body.resume_ids, ticks=body.mentions)
    except erasing.ErasureError as error:
        raise ApiError(409, "not-erased", str(error)) from error
    stuck = Leftover.objects.filter(erasure__person__in=chosen).count()
    return Erased(person_ids=sorted(chosen), mentions_left=left, files_left=stuck)


def _gathered(user: User, application: Application, same: list[int]) -> tuple[set[int], dict[int, str]]:
    if place := erasing.beyond(user, application.person_id):
        raise PermissionDenied(f"This person's data is also in {place}. Ask an admin to erase it.")
    chosen, alike = erasing.gather(user, application.person_id, is_same=same.__contains__)
    if masked := sorted(erasing.masked(user, [*chosen, *alike]).values_list("pk", flat=True)):
        raise ApiError(403, "masked", f"Erasing needs names, so reveal these applications first: {masked}.")
    if unknown := set(same) - chosen:
        raise invalid("same_people", f"Person {min(unknown)} is not among those who are alike.")
    return chosen, alike


def _files(user: User, person_id: int) -> list[KeptFile]:
    own = Upload.objects.filter(application__person=person_id, duplicate_of=None)
    return [
        KeptFile(
            resume_id=each.resume_id,
            application_id=each.application_id,
            opening_id=each.batch.opening_id,
            file=each.file_name,
        )
        for each in own.filter(batch__in=permissions.batches(user)).select_related("batch", "application")
        if each.resume_id and each.application_id
    ]
