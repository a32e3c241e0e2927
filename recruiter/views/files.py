"""Originals and page pictures. Nothing serves the storage directly, so each needs a login."""

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.cache import get_conditional_response

from recruiter.accounts import permissions
from recruiter.display.masks import NO_ORIGINAL
from recruiter.display.pictures import NotDrawnYet, covered_picture, open_picture
from recruiter.export.table import document_extension
from recruiter.models import Upload, log
from recruiter.views.access import resume_or_404
from recruiter.views.errors import storage_failed


def original(request: HttpRequest, upload_id: int) -> HttpResponseBase:
    user = permissions.user_of(request)
    upload = get_object_or_404(permissions.uploads(user).select_related("application"), pk=upload_id)
    if upload.masked:
        context = {"title": "The original is out of reach", "message": NO_ORIGINAL}
        return render(request, "error.html", context, status=403)
    try:
        return download(user, upload)
    except OSError as error:
        return storage_failed(error)


def download(user: User, upload: Upload) -> FileResponse:
    """The caller has checked that the user may have it, and that it is not masked."""
    if upload.resume is None or upload.application is None:
        raise Http404
    try:
        file = default_storage.open(upload.resume.original_path)
    except FileNotFoundError:
        raise Http404 from None
    opening, applications = upload.application.opening_id, [upload.application.pk]
    log.record(
        log.Action.DOWNLOADED, user, opening=opening, applications=applications, resume=upload.resume_id
    )
    name, extension = upload.file_name, document_extension(upload.file_name, upload.resume.format)
    name += "" if name.lower().endswith(extension) else extension
    # Always a download of no particular type: an HTML resume must never run as a page of ours.
    return FileResponse(file, content_type="application/octet-stream", as_attachment=True, filename=name)


def picture(request: HttpRequest, resume_id: int, page: int, *, masked: bool = False) -> HttpResponseBase:
    shown = resume_or_404(request, resume_id, masked=masked)
    resume = shown.resume
    etag = f'"{shown.mask.basis if shown.masked else resume.sha256[:16]}-{page}"'
    try:
        response = get_conditional_response(request, etag=etag) or FileResponse(
            covered_picture(shown, page) if shown.masked else open_picture(resume, page),
            content_type="image/webp",
        )
    except FileNotFoundError:
        raise Http404 from None
    except OSError as error:
        return storage_failed(error)
    except NotDrawnYet:
        return HttpResponse(
            "The page is still being drawn.\n", "text/plain", 503, headers={"Retry-After": "2"}
        )
    # The browser may keep it, but asks each time, so the login is checked each time.
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response
