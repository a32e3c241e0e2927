"""Exporting and erasing a person's data."""

from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import masking
from recruiter.models import Application, Note, Person, Upload, log
from recruiter.privacy import bundle, erasing
from recruiter.privacy.models import Leftover
from recruiter.views.access import application_or_404, recruiting_for
from recruiter.views.errors import storage_failed
from recruiter.views.selection import posted_ids

MOST_IN_MEMORY = 16 * 1024 * 1024


def personal_data(request: HttpRequest, application_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    if request.method == "POST" and (opening := _erased_already(request, application_id)):
        return redirect(opening)
    application = _application(request, application_id)
    person = application.person
    if beyond := erasing.beyond(user, person.pk):
        return _for_an_admin(request, beyond)
    chosen, alike = erasing.gather(user, person.pk, is_same=lambda pk: _answer(request, pk) == "same")
    masked, problem = erasing.masked(user, [*chosen, *alike]), ""
    if "reveal" in request.POST:
        masking.reveal(user, masked)
        return redirect("personal-data", application.pk)
    if masked.exists():
        return _reveal_first(request, application, masked)
    if request.method == "POST":
        try:
            _require_answers(request, alike)
            left = erasing.erase(user, chosen, shown=posted_ids(request, "resume"), ticks=_ticks(request))
        except erasing.Gone as error:
            if not _erased_already(request, application_id):
                messages.error(request, str(error))
            return redirect(application.opening)
        except erasing.ErasureError as error:
            problem = str(error)
        else:
            _say_erased(request, chosen, left)
            return redirect(application.opening)
    log.record(log.Action.VIEWED_PERSON, user, applications=[application.pk], person=person.pk)
    context = _context(request, person, chosen, alike) | {"application": application, "problem": problem}
    return render(request, "privacy/personal_data.html", context, status=409 if problem else 200)


def download(request: HttpRequest, application_id: int) -> HttpResponseBase:
    user, application = permissions.user_of(request), _application(request, application_id)
    person = application.person
    if beyond := erasing.beyond(user, person.pk):
        return _for_an_admin(request, beyond)
    if (masked := erasing.masked(user, [person.pk])).exists():
        return _reveal_first(request, application, masked, status=403)
    output = SpooledTemporaryFile(MOST_IN_MEMORY)  # noqa: SIM115  the response closes it
    try:
        bundle.write(user, person, output)
    except OSError as error:
        output.close()
        return storage_failed(error)
    output.seek(0)
    name = f"Personal data {person.pk}.zip"
    return FileResponse(output, content_type="application/zip", as_attachment=True, filename=name)


@require_POST
def erase_line(request: HttpRequest, upload_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    upload = get_object_or_404(Upload.objects.filter(batch__in=permissions.batches(user)), pk=upload_id)
    try:
        erasing.erase_line(user, upload)
    except erasing.ErasureError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The file’s name was erased.")
    if "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return redirect("batch", upload.batch_id)


def _application(request: HttpRequest, application_id: int) -> Application:
    application = application_or_404(request, application_id)
    recruiting_for(request, application.opening_id)
    return application


def _erased_already(request: HttpRequest, application_id: int) -> str:
    """For the second half of a double click: says that it is done, and returns where to go."""
    user = permissions.user_of(request)
    if not erasing.has_erased(user, application_id):
        return ""
    # The browser dropped the first answer, whose message may or may not be waiting.
    list(messages.get_messages(request))
    messages.success(request, "The person was erased.")
    opening = permissions.openings(user).filter(pk__in=posted_ids(request, "opening")).first()
    return opening.get_absolute_url() if opening else reverse("home")


def _ticks(request: HttpRequest) -> dict[str, bool] | None:
    ticked, listed = set(request.POST.getlist("mention")), request.POST.get("listed")
    return None if listed is None else {key: key in ticked for key in listed.split()}


def _reveal_first(
    request: HttpRequest, application: Application, masked: QuerySet[Application], status: int = 200
) -> HttpResponse:
    context = {"application": application, "count": masked.count()}
    return render(request, "masking/reveal_first.html", context, status=status)


def _for_an_admin(request: HttpRequest, place: str) -> HttpResponse:
    message = f"This person's data is also in {place}. An admin can do both."
    context = {"title": "Ask an admin to export or erase it", "message": message}
    return render(request, "error.html", context, status=403)


def _answer(request: HttpRequest, person_id: int) -> str:
    return request.POST.get(f"person-{person_id}", "")


def _require_answers(request: HttpRequest, alike: dict[int, str]) -> None:
    if any(_answer(request, pk) not in ("same", "different") for pk in alike):
        raise erasing.ErasureError("Say for each of the other applicants whether it is the same person.")
    if "sure" not in request.POST:
        raise erasing.ErasureError("Tick the box to confirm that this cannot be undone.")


def _say_erased(request: HttpRequest, person_ids: set[int], left: int) -> None:
    # Messages are kept in the session, and this request would save its earlier ones again, names and all.
    list(messages.get_messages(request))
    if stuck := Leftover.objects.filter(erasure__person__in=person_ids).exclude(problem="").first():
        text = f"The person was erased, but the storage still has their files: {stuck.problem}."
        messages.warning(request, f"{text} Verbatim keeps trying.")
    else:
        messages.success(request, "The person was erased.")
    if left:
        messages.info(request, f"{left} possible mention{pluralize(left, ' was,s were')} left, as you chose.")


def _context(request: HttpRequest, person: Person, chosen: set[int], alike: dict[int, str]) -> dict[str, Any]:
    user = permissions.user_of(request)
    try:
        erasing.check(user, [person.pk])
        obstacle = ""
    except erasing.ErasureError as error:
        obstacle = str(error)
    uploads = permissions.uploads(user).filter(batch__in=permissions.batches(user))
    files = uploads.filter(application__person__in=[person.pk, *alike], duplicate_of=None)
    files_of: dict[int, list[Upload]] = {pk: [] for pk in (person.pk, *alike)}
    for upload in files.select_related("batch__opening", "application__person"):
        assert upload.application
        files_of[upload.application.person_id].append(upload)
    search, ticks = erasing.search(user, chosen), _ticks(request) or {}
    return {
        "person": person,
        "files": files_of[person.pk],
        "notes": Note.objects.filter(application__person=person).count(),
        "obstacle": obstacle,
        "mailbox": settings.MAILBOX is not None,
        "alike": [(pk, reason, files_of[pk], _answer(request, pk)) for pk, reason in alike.items()],
        "mentions": [(each, ticks.get(each.key, each.hit.sure)) for each in search.mentions()],
        "other_resumes": search.other_resumes().count(),
        "shown": sorted({upload.resume_id or 0 for each in files_of.values() for upload in each}),
    }
