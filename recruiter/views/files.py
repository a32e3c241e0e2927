"""Originals and page pictures. Nothing serves the storage directly, so each needs a login."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response

from recruiter import permissions


def original(request: HttpRequest, upload_id: int) -> FileResponse:
    upload = get_object_or_404(permissions.uploads(permissions.user_of(request)), pk=upload_id)
    if upload.resume is None:
        raise Http404
    # Always a download of no particular type: an HTML resume must never run as a page of ours.
    return _stored(upload.resume.original_path, "application/octet-stream", download_as=upload.file_name)


def picture(request: HttpRequest, resume_id: int, page: int) -> HttpResponseBase:
    resume = get_object_or_404(permissions.resumes(permissions.user_of(request)), pk=resume_id)
    etag = f'"{resume.sha256[:16]}-{resume.extraction_id}-{page}"'
    response = get_conditional_response(request, etag=etag) or _stored(
        resume.picture_path(page), "image/webp"
    )
    # The browser may keep it, but asks each time, so the login is checked each time.
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response


def _stored(path: str, content_type: str, *, download_as: str = "") -> FileResponse:
    try:
        file = default_storage.open(path)
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(
        file, content_type=content_type, as_attachment=bool(download_as), filename=download_as
    )
