"""Suggested merges, side by side, for a recruiter to confirm or dismiss."""

from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import people
from recruiter.applicants.names import display_name
from recruiter.display.sheet import sheet, standing
from recruiter.models import Upload, log
from recruiter.views.access import recruiting_for
from recruiter.views.selection import Refused, answer, posted_ids, saying_why_not

SUGGESTIONS_A_PAGE = 20


def suggested(request: HttpRequest, opening_id: int) -> HttpResponse:
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    among = opening.applications.all()
    if (application := request.GET.get("application", "")).isdecimal():
        among = among.filter(pk=int(application))
    page = Paginator(people.suggestions(user, among), SUGGESTIONS_A_PAGE).get_page(request.GET.get("page"))
    files = _files_of(user, {person for each in page for person in (each.first, each.second)})
    pairs = [(each, [files[each.first], files[each.second]]) for each in page]
    shown = [file["upload"].application_id for each in files.values() for file in each]
    log.record(log.Action.VIEWED_MERGES, user, opening=opening.pk, applications=shown)
    return render(request, "people/merges.html", {"opening": opening, "page": page, "pairs": pairs})


@require_POST
@saying_why_not
def decide(request: HttpRequest, opening_id: int) -> HttpResponse:
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    ids = posted_ids(request, "person")
    known = permissions.applications(user).filter(opening__in=permissions.recruiting(user), person__in=ids)
    if len(ids) != 2 or not known.filter(opening=opening).exists():
        raise Refused("Name two people, one of them an applicant of this opening.")
    if set(known.values_list("person", flat=True)) != ids:
        raise Refused("One of the two is gone, perhaps merged by a colleague. Nothing was changed.")
    match request.POST.get("decision"):
        case "same":
            try:
                person = people.merge(user, *ids)
            except people.MergeError as error:
                raise Refused(str(error)) from error
            name = display_name(person)
            return answer(request, f"Merged into one person{f', {name}' if name else ''}.")
        case "different":
            people.tell_apart(user, *ids)
            return answer(request, "Kept as two people.")
    raise Refused("Say whether they are the same person.")


@require_POST
@saying_why_not
def separate(request: HttpRequest, upload_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    upload = get_object_or_404(permissions.uploads(user), pk=upload_id)
    recruiting_for(request, upload.batch.opening_id)
    if upload.resume is None:
        raise Http404
    try:
        people.separate(user, upload.resume)
    except people.MergeError as error:
        raise Refused(str(error)) from error
    return answer(request, f"{upload.file_name} is now a person of its own.", then=upload.get_absolute_url())


def _files_of(user: User, person_ids: set[int]) -> dict[int, list[dict[str, Any]]]:
    uploads = Upload.objects.filter(
        batch__in=permissions.batches(user), application__person__in=person_ids, duplicate_of=None
    )
    files = defaultdict(list)
    loaded = uploads.select_related("batch__opening", "application__person", "resume")
    for upload in loaded.prefetch_related("resume__facts"):
        assert upload.application
        assert upload.resume
        facts = sheet(standing(upload.resume.facts.all()), upload.resume.entries)
        files[upload.application.person_id].append({"upload": upload, "sheet": facts})
    return files
