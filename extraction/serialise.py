"""The package's frozen dataclasses to JSON values and back, for callers that store a stage's result."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(cls: type) -> TypeAdapter[Any]:
    return TypeAdapter(cls)


def to_json(value: object) -> Any:
    return _adapter(cast(type, type(value))).dump_python(value, mode="json")


def from_json(cls: type[T], data: Any) -> T:
    return cast(T, _adapter(cast(type, cls)).validate_python(data))


def to_text(cls: type[T], value: T) -> str:
    return _adapter(cast(type, cls)).dump_json(value).decode()


def from_text(cls: type[T], text: str) -> T:
    return cast(T, _adapter(cast(type, cls)).validate_json(text))
