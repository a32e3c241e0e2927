"""Error pages. They use no database and no session, since either may be what failed."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent):
        limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return _page(400, "Too many files", f"Nothing was stored. Send up to {limit:,} at once, or a ZIP.")
    if isinstance(exception, DisallowedHost):
        return _page(400, "Unknown address", "To use Verbatim at this address, an admin sets VERBATIM_URL.")
    return _page(400, "The request could not be read", "Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(403, "Not allowed", "Your account may not do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(404, "Not found", "There is no such page, or your account may not see it.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _page(
        500, "Something went wrong", "Try again. If it keeps happening, the server's log has the cause."
    )


def storage_failed(error: OSError) -> HttpResponse:
    message = f"The storage failed: {error.strerror}. Try again, or tell an admin."
    return _page(503, "Nothing was downloaded", message)


def _page(status: int, title: str, message: str) -> HttpResponse:
    return HttpResponse(render_to_string("error.html", {"title": title, "message": message}), status=status)
