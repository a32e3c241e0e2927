"""Merges, suggested or by hand, side by side with what they will do. And undoing them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.applicants import merging, people, separating
from recruiter.applicants.names import NAME_FIELD, display_name
from recruiter.display.masks import ShownResume, covered
from recruiter.display.sheet import sheet, standing
from recruiter.models import MASKED, Application, Distinction, Opening, Person, Upload, log
from recruiter.views.access import application_or_404, recruiting_for
from recruiter.views.selection import Refused, answer, posted_ids, saying_why_not

SUGGESTIONS_A_PAGE = 20
MOST_FOUND = 10
BY_HAND = ["Chosen by hand"]
ONE_IS_MASKED = "Only one of the two is masked, and merging would show who they are. Reveal them first."


def suggested(request: HttpRequest, opening_id: int) -> HttpResponse:
    """With two `application`s, that pair. With one, its suggestions and a search for any other applicant."""
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    ids = [int(each) for each in request.GET.getlist("application") if each.isdecimal() and len(each) < 19]
    asked = list(_recruited(user).filter(pk__in=ids).select_related("person"))
    own = [each for each in asked if each.opening_id == opening.pk]
    if own and len(pair := sorted({each.person_id for each in asked})) == 2:
        if len({each.masked for each in asked}) > 1:
            return _page(request, opening, [], by_hand=True, problem=ONE_IS_MASKED)
        chosen = people.Suggestion(pair[0], pair[1], BY_HAND, own[0].masked)
        return _page(request, opening, [chosen], by_hand=True)
    among = opening.applications.filter(pk__in=ids) if ids else opening.applications.all()
    persons = among.values("person")
    known = _recruited(user).values("person")
    apart = Distinction.objects.filter(
        Q(first__in=persons) | Q(second__in=persons), first__in=known, second__in=known
    )
    pages = Paginator(apart.select_related("decided_by").order_by("-pk"), SUGGESTIONS_A_PAGE)
    context: dict[str, Any] = {"apart": pages.get_page(request.GET.get("apart"))}
    context["apart_rows"] = [
        (each, [_as_known_in(opening, user, pk) for pk in (each.first_id, each.second_id)])
        for each in context["apart"]
    ]
    if len(own) == 1:
        context |= {"application": own[0], **_search(user, own[0], request.GET.get("find", ""))}
    return _page(request, opening, people.suggestions(user, among), **context)


@require_POST
@saying_why_not
def decide(request: HttpRequest, opening_id: int) -> HttpResponse:
    user, opening = permissions.user_of(request), recruiting_for(request, opening_id)
    ids = sorted(posted_ids(request, "person"))
    known = _recruited(user).filter(person__in=ids)
    if len(ids) != 2:
        raise Refused("Name two people, one of them an applicant of this opening.")
    if (
        sorted(set(known.values_list("person", flat=True))) != ids
        or not known.filter(opening=opening).exists()
    ):
        raise Refused("One of the two is gone, perhaps merged by a colleague. Nothing was changed.")
    first, second = ids
    masked = known.filter(MASKED, opening=opening).exists()
    try:
        match request.POST.get("decision"):
            case "same":
                person = merging.merge(user, first, second, _answers(request, opening, known, masked))
                merged = person.applications.get(opening=opening)
                then = merged.get_absolute_url() if "by_hand" in request.POST else ""
                said = f"Merged into one person, {display_name(merged)}, at {merged.get_stage_display()}."
                return answer(request, said, then=then)
            case "different":
                people.tell_apart(user, first, second)
                return answer(request, "Kept as two people.")
            case "unsure":
                people.take_back_distinction(user, first, second)
                return answer(request, "Taken back. They may be suggested again.")
    except people.Unanswered:
        pair = people.Suggestion(first, second, BY_HAND, masked)
        problem = "Nothing was merged yet. The two differ, so answer these first."
        return _page(request, opening, [pair], by_hand=True, problem=problem)
    except people.MergeError as error:
        raise Refused(str(error)) from error
    raise Refused("Say whether they are the same person.")


@require_POST
@saying_why_not
def separate(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(permissions.uploads(permissions.user_of(request)), pk=upload_id)
    opening = recruiting_for(request, upload.batch.opening_id)
    if upload.resume_id is None:
        raise Http404
    said = f"{upload.file_name} is now a person of its own."
    return _separate(request, opening, [upload.resume_id], said, then=upload.get_absolute_url())


@require_POST
@saying_why_not
def undo(request: HttpRequest, application_id: int) -> HttpResponse:
    """Takes out all the files that the person's latest merge brought."""
    application = application_or_404(request, application_id)
    opening, merge = recruiting_for(request, application.opening_id), application.person.merges.first()
    if merge is None or merge.pk not in posted_ids(request, "merge"):
        raise Refused("That merge was undone already, or a later one came after it.")
    files = set(merge.joined_files).intersection(merging.files_of(application.person))
    if not files:
        raise Refused("The files of that merge are no longer kept.")
    return _separate(request, opening, files, "The merge was undone.", then=application.get_absolute_url())


def _separate(
    request: HttpRequest, opening: Opening, resumes: Collection[int], said: str, *, then: str
) -> HttpResponse:
    try:
        separating.separate(permissions.user_of(request), resumes, request.POST.dict())
    except people.Unanswered as unanswered:
        questions = unanswered.questions
        for application in Application.objects.filter(MASKED, person__resumes__in=resumes).distinct():
            questions = [replace(each, text=covered(application, each.text)) for each in questions]
        context = {"opening": opening, "questions": questions, "back": then}
        return render(request, "people/separate.html", context, status=409)
    except people.MergeError as error:
        raise Refused(str(error)) from error
    return answer(request, said, then=then)


def _recruited(user: User) -> QuerySet[Application]:
    return Application.objects.filter(opening__in=permissions.recruiting(user))


def _as_known_in(opening: Opening, user: User, person_id: int) -> Application | None:
    own = _recruited(user).filter(person=person_id)
    return own.filter(opening=opening).first() or own.first()


def _answers(
    request: HttpRequest, opening: Opening, both: QuerySet[Application], masked: bool
) -> dict[str, str]:
    """Nobody is asked for a masked applicant's name. One that another opening shows already is kept."""
    alike = both.filter(MASKED) if masked else both.exclude(MASKED)
    if (
        len({each.person_id for each in alike}) < 2
        or both.filter(opening=opening).exclude(pk__in=alike).exists()
    ):
        raise Refused(ONE_IS_MASKED)
    named = both.exclude(MASKED).first() or both.earliest("person_id")
    return request.POST.dict() | ({"name": str(named.person_id)} if masked else {})


def _search(user: User, application: Application, typed: str) -> dict[str, Any]:
    text = typed.replace("\0", "").strip()
    named = Q(**{f"{NAME_FIELD}__icontains": text}) | Q(uploads__name__icontains=text)
    number = text.lower().removeprefix("applicant").strip()
    numbered = Q(pk__in=[int(number)] if number.isdecimal() and len(number) < 19 else [])
    wanted = MASKED & numbered if application.masked else ~MASKED & named
    found = _recruited(user).filter(wanted).exclude(person=application.person_id).distinct().order_by("-pk")
    return {"find": text, "found": found.select_related("person", "opening")[:MOST_FOUND] if text else []}


def _page(
    request: HttpRequest, opening: Opening, pairs: list[people.Suggestion], **context: Any
) -> HttpResponse:
    user = permissions.user_of(request)
    page = Paginator(pairs, SUGGESTIONS_A_PAGE).get_page(request.GET.get("page"))
    persons = Person.objects.in_bulk({pk for each in page for pk in (each.first, each.second)})
    files = _files_of(user, set(persons))
    context["pairs"] = [
        (
            each,
            [files[each.first, each.masked], files[each.second, each.masked]],
            _plan(user, persons[each.first], persons[each.second], each.masked),
        )
        for each in page
        if each.first in persons and each.second in persons
    ]
    shown = [file["upload"].application_id for each in files.values() for file in each]
    log.record(log.Action.VIEWED_MERGES, user, opening=opening.pk, applications=shown)
    status = 409 if "problem" in context else 200
    return render(request, "people/merges.html", {"opening": opening, "page": page, **context}, status=status)


def _plan(user: User, kept: Person, going: Person, masked: bool) -> merging.Plan | None:
    try:
        plan = merging.plan(user, kept, going)
    except people.MergeError:
        return None
    return replace(
        plan,
        pairs=[pair for pair in plan.pairs if all(each.masked == masked for each in pair)],
        questions=[each for each in plan.questions if not (masked and each.name == "name")],
    )


def _files_of(user: User, person_ids: set[int]) -> dict[tuple[int, bool], list[dict[str, Any]]]:
    """By person, and by whether the file is masked."""
    uploads = Upload.objects.filter(
        batch__in=permissions.batches(user), application__person__in=person_ids, duplicate_of=None
    )
    files = defaultdict(list)
    loaded = uploads.select_related("batch__opening", "application__person", "application__opening", "resume")
    for upload in loaded.prefetch_related("resume__facts"):
        assert upload.application
        assert upload.resume
        facts = sheet(standing(ShownResume(upload.resume, upload.masked).facts), upload.resume.entries)
        files[upload.application.person_id, upload.masked].append({"upload": upload, "sheet": facts})
    return files
