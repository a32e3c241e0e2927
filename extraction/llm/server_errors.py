"""Names the failure behind a server's error. Providers disagree about statuses, so their words count too."""

import re
import ssl
import time
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from extraction.claims import Failure
from extraction.llm import failures

_WORDS = (
    (r"context_length_exceeded|exceed_context_size|maximum context length|context window", failures.CONTEXT),
    (r"insufficient_quota|credit balance is too low", failures.QUOTA),  # OpenAI; Anthropic
    (r"api key (not valid|expired)|pass a valid api key|incorrect api key", failures.UNAUTHORISED),  # Gemini
    (r"not a valid model id|invalid model:|model_not_found", failures.NOT_FOUND),  # OpenRouter; Mistral
    (r"content_filter|content_policy_violation", failures.DECLINED),  # Azure
)


def failure_in_words(said: str, sent: str = "") -> Failure | None:
    """An error may quote the request, and words in a resume must not pause everyone's runs."""
    for pattern, failure in _WORDS:
        if any(match[0] not in sent.lower() for match in re.finditer(pattern, said.lower())):
            return failure
    return None


def failure_of_status(status: int, headers: Mapping[str, str]) -> Failure:
    if status in (408, 409, 429) or status >= 500:
        failure = failures.RATE_LIMIT if status == 429 else failures.SERVER_ERROR
        return replace(failure, retry_after=_retry_after(headers))
    return {
        401: failures.UNAUTHORISED,
        402: failures.QUOTA,
        403: failures.UNAUTHORISED,
        404: failures.NOT_FOUND,
        405: failures.NOT_FOUND,
        407: failures.PROXY,
        413: failures.CONTEXT,
    }.get(status, failures.NOT_FOUND if status < 400 else failures.REJECTED)


def failure_in_answer(answer: Any) -> Failure | None:
    """Gateways report an upstream fault under status 200, at the top or in the first choice."""
    match answer:
        case {"error": error} if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"choices": [{"finish_reason": "error"}, *_]}:
            error = None
        case _:
            return None
    code = error.get("code") if isinstance(error, dict) else None
    return failure_of_status(code, {}) if code in (402, 429) else failures.SERVER_ERROR


def failure_to_connect(error: BaseException | None) -> Failure:
    while error is not None:
        if isinstance(error, ssl.SSLCertVerificationError):
            return failures.CERTIFICATE
        if isinstance(error, httpx2.ProxyError):
            return failures.PROXY
        error = error.__cause__ or error.__context__
    return failures.UNREACHABLE


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Servers say it in milliseconds, in seconds or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0.0)
    except ValueError:
        return None
