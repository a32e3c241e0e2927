"""Environment variables to typed values. A malformed one stops the start and is named."""

import math
import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from extraction.llm.endpoint import Endpoint

_EFFORTS = ("none", "minimal", "low", "medium", "high")
_MAIL_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


class MailServer(NamedTuple):
    scheme: str
    host: str
    port: int
    user: str
    password: str
    sender: str


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def items(name: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text(name).split(",") if item.strip())


def whole_number(name: str, default: int, *, least: int = 1, most: int) -> int:
    value = text(name)
    if not value:
        return default
    if not (value.isdecimal() and least <= int(value) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def one_of(name: str, default: str, *others: str) -> str:
    value = text(name).lower() or default
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {', '.join(others)} or {default}, not {text(name)!r}.")
    return value


def seconds(name: str, default: float) -> float:
    try:
        value = float(text(name) or default)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a number of seconds above 0, not {text(name)!r}.")
    return value


def web_address(name: str, *, example: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        well_formed = False
    if value and not well_formed:
        # The value is left out, because an address can hold a password.
        raise ImproperlyConfigured(f"{name} must be an http or https address, such as {example}.")
    return value.rstrip("/")


def folder(name: str) -> Path | None:
    return Path(text(name)).expanduser().resolve() if text(name) else None


def data_folder(checkout: Path | None) -> Path:
    usual = checkout / "data" if checkout else Path(text("XDG_DATA_HOME") or "~/.local/share", "verbatim")
    return Path(text("VERBATIM_DATA_DIR") or usual).expanduser().resolve()


def bucket() -> dict[str, str | None]:
    """The options of the S3 storage, or none. boto3 reads the keys and the region by itself."""
    name, _, prefix = text("VERBATIM_S3_BUCKET").strip("/").partition("/")
    server = web_address("VERBATIM_S3_URL", example="https://s3.example.com")
    if ":" in name or (server and not name):
        raise ImproperlyConfigured("VERBATIM_S3_BUCKET must name a bucket, as in resumes or shared/verbatim.")
    return {"bucket_name": name, "location": prefix, "endpoint_url": server or None} if name else {}


def endpoint() -> Endpoint | None:
    base_url = web_address("OPENAI_BASE_URL", example="http://localhost:11434/v1")
    configured = Endpoint(
        base_url=base_url,
        models=items("VERBATIM_MODELS"),
        api_key=text("OPENAI_API_KEY"),
        runs=whole_number("VERBATIM_RUNS", 3, most=25),
        timeout=seconds("VERBATIM_MODEL_TIMEOUT", 300),
        context=whole_number("VERBATIM_MODEL_CONTEXT", 8192, least=1024, most=10_000_000),
        further_runs=whole_number("VERBATIM_FURTHER_RUNS", 0, least=0, most=10),
        reasoning=one_of("VERBATIM_MODEL_REASONING", "default", *_EFFORTS).removeprefix("default"),
        proxy=web_address("VERBATIM_MODEL_PROXY", example="http://proxy.example.com:3128"),
    )
    return configured if configured.base_url and configured.models else None


def outside_database() -> dj_database_url.DBConfig | None:
    url = text("DATABASE_URL")
    if not url:
        return None
    malformed = ImproperlyConfigured(
        "DATABASE_URL must name a Postgres database, as in postgres://user:password@host:5432/name."
    )
    try:
        database = dj_database_url.parse(url)
    except ValueError:
        raise malformed from None
    if database.get("ENGINE") != "django.db.backends.postgresql" or not database.get("NAME"):
        raise malformed
    return database


def outside_broker() -> str:
    url = text("CELERY_BROKER_URL")
    if url and url.partition("://")[0] not in ("redis", "rediss", "redis+socket", "amqp", "amqps"):
        raise ImproperlyConfigured(
            "CELERY_BROKER_URL must be a Redis (redis://) or RabbitMQ (amqp://) address."
        )
    if url.startswith("rediss://") and "ssl_cert_reqs" not in parse_qs(urlsplit(url).query):
        url += ("&" if "?" in url else "?") + "ssl_cert_reqs=required"  # by default kombu checks none
    return url


def mail_server() -> MailServer | None:
    url = text("VERBATIM_MAIL_URL")
    if not url:
        return None
    malformed = ImproperlyConfigured(
        "VERBATIM_MAIL_URL must name a mail server and a sender, "
        "as in smtp://user:password@mail.example.com:587?from=verbatim@example.com."
    )
    try:
        parts = urlsplit(url)
        port = parts.port or _MAIL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        raise malformed from None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    sender = parse_qs(parts.query.replace("+", "%2B")).get("from", [user])[0]
    if parts.scheme not in _MAIL_PORTS or not parts.hostname or "@" not in sender:
        raise malformed
    if not text("VERBATIM_URL"):
        raise ImproperlyConfigured("VERBATIM_MAIL_URL needs VERBATIM_URL, for the links in its emails.")
    return MailServer(parts.scheme, parts.hostname, port, user, password, sender)
