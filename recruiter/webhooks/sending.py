"""One attempt at a delivery, signed as the Standard Webhooks specification says."""

import asyncio
import base64
import hmac
import json
import socket
import ssl
import time
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from http import HTTPStatus

import httpx2
from django.db import transaction
from django.db.models.functions import Now

from recruiter.models import Delivery, Webhook
from recruiter.models.connections.webhooks import SECRET_PREFIX
from recruiter.processing import attempts, jobs
from recruiter.webhooks import deliveries

TIME_LIMIT = 15  # seconds, from looking up the host to the end of the answer's headers
_MINUTE, _HOUR = 60, 3600
WAITS = (5, _MINUTE, 5 * _MINUTE, 30 * _MINUTE, 2 * _HOUR, 5 * _HOUR, 10 * _HOUR, 24 * _HOUR, 24 * _HOUR)
MAX_ATTEMPTS = len(WAITS) + 1


@dataclass(frozen=True, slots=True)
class Outcome:
    problem: str = ""  # in our own words: what a receiver writes could hold a name
    retry_after: int = 0  # seconds
    gone: bool = False


def attempt_next() -> bool:
    """Returns whether there was a delivery."""
    if delivery := deliveries.claim():
        with attempts.guarded(delivery):
            broke_off = delivery.attempts > MAX_ATTEMPTS
            _save(delivery, Outcome("Sending broke off.") if broke_off else _send(delivery))
    return delivery is not None


def _send(delivery: Delivery) -> Outcome:
    try:
        response = asyncio.run(_post(delivery.webhook.address, *_signed(delivery)))
    except TimeoutError:
        return Outcome(f"No answer within {TIME_LIMIT} seconds.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        return Outcome(_explained(error))
    if response.is_success:
        return Outcome()
    status, asked = response.status_code, response.headers.get("Retry-After", "")
    if status == HTTPStatus.GONE:
        return Outcome("The receiver answered 410, gone, so the webhook was paused.", gone=True)
    advice = " Redirects are not followed: give the final address." if response.is_redirect else ""
    seconds = min(int(asked[:9]), WAITS[-1]) if asked.isdecimal() else 0
    return Outcome(f"The receiver answered {status}.{advice}", retry_after=seconds)


def _signed(delivery: Delivery) -> tuple[str, dict[str, str]]:
    event = {"type": delivery.event, "timestamp": delivery.happened_at.isoformat(), "data": delivery.data}
    body, message_id, now = json.dumps(event), str(delivery.message_id), str(int(time.time()))
    key = base64.b64decode(delivery.webhook.secret.removeprefix(SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.{body}".encode(), "sha256")).decode()
    return body, {
        "Content-Type": "application/json",
        "User-Agent": "Verbatim",
        "webhook-id": message_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature}",
    }


async def _post(address: str, body: str, headers: dict[str, str]) -> httpx2.Response:
    """The client's own timeouts start anew with every byte. The answer's body is never read."""
    async with (
        asyncio.timeout(TIME_LIMIT),
        httpx2.AsyncClient(verify=_tls(), timeout=None, follow_redirects=False) as client,
        client.stream("POST", address, content=body, headers=headers) as response,
    ):
        return response


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _explained(error: BaseException | None) -> str:
    match error:
        case None:
            return "The connection failed or broke off."
        case BaseExceptionGroup():  # of a host with several addresses
            return _explained(error.exceptions[0])
        case socket.gaierror():
            return "The host name was not found."
        case ConnectionRefusedError():
            return "The connection was refused."
        case ssl.SSLCertVerificationError():
            return "The receiver's certificate is not trusted. Name your own authority in SSL_CERT_FILE."
        case httpx2.ProxyError():
            return "The proxy did not let the call through."
    return _explained(error.__cause__ or error.__context__)


@transaction.atomic
def _save(delivery: Delivery, outcome: Outcome) -> None:
    if outcome.gone:
        Webhook.objects.filter(pk=delivery.webhook_id, address=delivery.webhook.address).update(paused=True)
    state, wait = Delivery.State.DELIVERED, 0
    if outcome.problem and delivery.attempts >= MAX_ATTEMPTS:
        state = Delivery.State.FAILED
    elif outcome.problem:
        state, wait = Delivery.State.WAITING, max(WAITS[delivery.attempts - 1], outcome.retry_after)
    saved = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts).update(
        state=state,
        problem=outcome.problem,
        leased=False,
        tried_at=Now(),
        due_at=Now() + timedelta(seconds=wait),
    )
    if not saved:
        raise jobs.LeaseLost
