"""Whatever goes wrong is answered in JSON, with a code for programs and a sentence for people."""

import logging
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import (
    BadRequest,
    PermissionDenied,
    RequestDataTooBig,
    SuspiciousOperation,
    TooManyFilesSent,
)
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

logger = logging.getLogger(__name__)


class Error(Schema):
    code: str
    message: str


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    def response(self) -> HttpResponse:
        headers = {"WWW-Authenticate": "Bearer"} if self.status == HTTPStatus.UNAUTHORIZED else {}
        return JsonResponse({"code": self.code, "message": str(self)}, status=self.status, headers=headers)


def invalid(field: str, message: str) -> ApiError:
    return ApiError(422, "invalid", f"{field}: {message}")


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of one of the pages' forms, so that the API accepts what they accept."""
    for field, messages in form.errors.items():
        raise invalid(field, str(messages[0]))
    return form.cleaned_data


def or_error(responses: dict[int, Any], *more: int) -> dict[int | frozenset[int], Any]:
    """A route's responses for the schema: its own, and the errors that any route can give."""
    return {**responses, frozenset({400, 401, 403, 404, 422, *more}): Error}  # type: ignore[dict-item]


def respond(request: HttpRequest, error: Any) -> HttpResponse:
    return _explained(error).response()


def _explained(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case AuthenticationError():
            return ApiError(401, "no-token", "Send a token, in the header Authorization: Bearer TOKEN.")
        case PermissionDenied():
            return ApiError(403, "not-allowed", str(error) or "Your account may not do this.")
        case ValidationError(errors=[first, *_]) if first["loc"][0] != "path":
            # `loc` begins with where the value was sent, and often with the route's own name for it.
            source, *place = first["loc"]
            field = place[1:] if place[:1] in (["body"], ["asked"]) else place
            return invalid(".".join(map(str, field)) or source, f"{first['msg']}.")
        case Http404() | ValidationError():
            return ApiError(404, "not-found", "There is no such thing, or your account may not see it.")
        case HttpError():  # ninja raises no other
            return ApiError(400, "unreadable", "The body is not valid JSON.")
        case TooManyFilesSent():
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return ApiError(400, "too-large", f"Nothing was stored. Send up to {limit:,} files, or a ZIP.")
        case RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return ApiError(400, "too-large", f"Apart from files, a request may have {limit:,} bytes.")
        case BadRequest() | SuspiciousOperation() | MultiPartParserError() | UnreadablePostError():
            return ApiError(400, "unreadable", f"The request could not be read. {error}")
    logger.error("The API failed", exc_info=error)
    return ApiError(500, "fault", "Try again. If it keeps happening, the server's log has the cause.")
