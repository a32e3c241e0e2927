from django.http import HttpRequest
from ninja.security import HttpBearer

from recruiter.accounts import tokens
from recruiter.api.errors import ApiError
from recruiter.models import Token


class Bearer(HttpBearer):
    """Makes the token's user the request's. A cookie counts for nothing, so no CSRF check is needed."""

    def authenticate(self, request: HttpRequest, token: str) -> Token:
        found = tokens.use(token.strip())
        if found is None:
            message = "The token is wrong or revoked, or its account is deactivated."
            raise ApiError(401, "wrong-token", message)
        if found.read_only and request.method != "GET":
            raise ApiError(403, "read-only", "This token is read-only.")
        request.user = found.user
        return found
