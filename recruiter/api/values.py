"""Values that several routes take or give."""

from typing import Annotated

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Path, Schema
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from recruiter.accounts.names import name_of
from recruiter.models import Column, Opening, Resume

# The largest whole number that every JSON reader keeps exact.
Id = Annotated[int, Field(ge=0, le=2**53 - 1)]
PathId = Annotated[int, Path(ge=0, le=2**53 - 1)]

# The schema knows a class by its bare name, so it would take one `Status` or `Kind` for another.
OpeningStatus = Annotated[Opening.Status, WithJsonSchema({"type": "string", "enum": Opening.Status.values})]
FileStatus = Annotated[Resume.Status, WithJsonSchema({"type": "string", "enum": Resume.Status.values})]
ColumnKind = Annotated[Column.Kind, WithJsonSchema({"type": "string", "enum": Column.Kind.values})]


class Input(BaseModel):
    """A misspelt key is refused, since ignoring it would do something other than what was asked."""

    model_config = ConfigDict(extra="forbid")


class Account(Schema):
    id: int
    name: str


def account(user: User) -> Account:
    return Account(id=user.pk, name=name_of(user))


def address(request: HttpRequest, path: str) -> str:
    return request.build_absolute_uri(settings.PUBLIC_URL + path)
