"""The files that are left out of an opening's grid, and the buttons that overrule that."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from recruiter.accounts import permissions
from recruiter.intake import set_aside
from recruiter.models import Resume, log
from recruiter.views.access import recruiting_for
from recruiter.views.errors import storage_failed

PER_PAGE = 100


def listed(request: HttpRequest, opening_id: int) -> HttpResponse:
    opening = recruiting_for(request, opening_id)
    page = Paginator(set_aside.uploads(opening), PER_PAGE).get_page(request.GET.get("page"))
    shown = [upload.application_id for upload in page if upload.application_id]
    log.record(log.Action.VIEWED_LEDGER, permissions.user_of(request), opening=opening.pk, applications=shown)
    return render(request, "ledger/set_aside.html", {"opening": opening, "page": page})


@require_POST
def decide(request: HttpRequest, upload_id: int) -> HttpResponse:
    user = permissions.user_of(request)
    upload = get_object_or_404(permissions.uploads(user), pk=upload_id, batch__in=permissions.batches(user))
    try:
        match request.POST.get("decision"):
            case "split":
                return redirect("batch", set_aside.split(user, upload).pk)
            case "resume":
                set_aside.keep(user, upload)
                messages.success(request, f"{upload.file_name} counts as a resume now.")
            case "aside":
                set_aside.put_aside(user, upload)
            case _:
                raise BadRequest
    except set_aside.CannotSplit as error:
        messages.error(request, str(error))
    except Resume.DoesNotExist:  # erased a moment ago
        raise Http404 from None
    except OSError as error:
        return storage_failed(error)
    return redirect(upload)
