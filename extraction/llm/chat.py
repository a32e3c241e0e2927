"""Calls an OpenAI-compatible server, and gives up whatever parts of the request it refuses."""

import json
import re
import ssl
import time
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

from extraction.claims import Failure
from extraction.llm import failures
from extraction.llm.endpoint import Endpoint
from extraction.llm.failures import RunFailed
from extraction.llm.prompt import Prompt

_LARGEST_ANSWER = 2_000_000  # bytes
_THINKING = 4  # reasoning models count their thinking against the cap on the reply
_OPTIONAL = ("temperature", "seed", "store", "max_completion_tokens")
# A gateway that answers from its cache would keep resumes, and hide the model's noise from the audit.
_UNCACHED = {"Cache-Control": "no-cache, no-store"}
_OVERFLOW = re.compile(r"context_length_exceeded|exceed_context_size|maximum context length|context window")
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar|structured output")


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(None, ge=0, lt=2**24)
    completion_tokens: int | None = Field(None, ge=0, lt=2**24)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    system_fingerprint: str | None = None
    usage: _Usage | None = None


class Chat:
    """The calls of one run. What a server has refused once is not sent again."""

    def __init__(self, endpoint: Endpoint, model: str, prompt: Prompt, reply_tokens: int) -> None:
        self._endpoint = endpoint
        self._model = model
        self.calls = 0
        self.parameters: dict[str, Any] = {
            "response_format": "json_schema",
            "temperature": prompt.temperature,
            "seed": prompt.seed,
            "max_tokens": reply_tokens,
            "store": False,
        }
        if not prompt.schema:
            del self.parameters["response_format"]

    def ask(self, prompt: Prompt) -> Completion:
        with _client(self._endpoint) as client:
            while True:
                try:
                    return self._call(client, prompt)
                except openai.APIStatusError as error:
                    self._give_way(error)
                except openai.APITimeoutError:
                    raise RunFailed(failures.TIMEOUT) from None
                except openai.APIError:
                    raise RunFailed(failures.UNREACHABLE) from None

    def _call(self, client: openai.OpenAI, prompt: Prompt) -> Completion:
        self.calls += 1
        parameters = dict(self.parameters)
        if format := parameters.get("response_format"):
            schema = {"json_schema": {"name": "resume", "strict": True, "schema": prompt.schema}}
            parameters["response_format"] = {"type": format, **(schema if format == "json_schema" else {})}
        system = f"{self._endpoint.wrapper}\n\n{prompt.system}".lstrip()
        deadline = time.monotonic() + self._endpoint.timeout
        body = bytearray()
        # The client's time-out starts again with every byte, so a server that drips could hold a worker.
        with client.chat.completions.with_streaming_response.create(
            model=self._model,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": prompt.user}],
            **parameters,
        ) as response:
            try:
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise RunFailed(failures.TIMEOUT)
                    if len(body) > _LARGEST_ANSWER:
                        raise RunFailed(failures.NOT_A_COMPLETION)
            except httpx2.TimeoutException:
                raise RunFailed(failures.TIMEOUT) from None
            except httpx2.HTTPError:
                raise RunFailed(failures.UNREACHABLE) from None
        return _completion(bytes(body))

    def _give_way(self, error: openai.APIStatusError) -> None:
        """Make the request plainer, or raise when that cannot help. Every step removes something."""
        said = str(error.body).lower()
        status, parameters = error.status_code, self.parameters
        about_format = "response_format" in parameters and _ABOUT_FORMAT.search(said)
        if _OVERFLOW.search(said) or status == 413:
            raise RunFailed(failures.CONTEXT) from None
        if status not in (400, 422) and not (status in (500, 501) and about_format):
            raise RunFailed(_failure_of(error)) from None

        refused = [name for name in _OPTIONAL if name in parameters and re.search(rf"\b{name}\b", said)]
        if "max_tokens" in parameters and "max_tokens" in said:
            parameters["max_completion_tokens"] = parameters.pop("max_tokens") * _THINKING
        elif refused:
            for name in refused:
                del parameters[name]
        elif not about_format and parameters.keys() & {"seed", "store"}:
            # The server doesn't say what it dislikes. These matter less than the schema does.
            self.parameters = {
                name: value for name, value in parameters.items() if name not in ("seed", "store")
            }
        elif parameters.get("response_format") == "json_schema":
            parameters["response_format"] = "json_object"
        elif "response_format" in parameters:
            del parameters["response_format"]
        elif parameters:
            parameters.clear()
        else:
            raise RunFailed(failures.REJECTED) from None


def _client(endpoint: Endpoint) -> openai.OpenAI:
    """Left to itself, the client takes its address, keys and proxy from the environment."""
    if not endpoint.base_url:
        raise ValueError("An endpoint needs an address.")
    key = endpoint.api_key or "none"  # the client insists on one, even for a local server
    unsent: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
    return openai.OpenAI(
        base_url=endpoint.base_url,
        api_key=key,
        admin_api_key="",
        default_headers={"Authorization": f"Bearer {key}", **unsent, **_UNCACHED},
        timeout=endpoint.timeout,
        max_retries=0,
        # A redirect would take the resume to a server that nobody configured.
        http_client=openai.DefaultHttpxClient(verify=_tls(), trust_env=False, follow_redirects=False),
    )


@cache
def _tls() -> ssl.SSLContext:
    """Loading the certificates takes longer than all the rest of a call's own work."""
    return httpx2.create_ssl_context(trust_env=False)


def _completion(body: bytes) -> Completion:
    try:
        answer = json.loads(body)
        # Gateways report an upstream fault under status 200.
        if isinstance(answer, dict) and answer.get("error"):
            raise RunFailed(failures.SERVER_ERROR)
        return Completion.model_validate(answer)
    except ValidationError:
        raise RunFailed(failures.NOT_A_COMPLETION) from None
    except (ValueError, RecursionError):
        raise RunFailed(
            failures.SERVER_ERROR if body.startswith(b"{") else failures.NOT_A_COMPLETION
        ) from None


def _failure_of(error: openai.APIStatusError) -> Failure:
    status = error.status_code
    if error.code == "insufficient_quota" or error.type == "insufficient_quota" or status == 402:
        return failures.QUOTA
    if status in (408, 409, 429) or status >= 500:
        failure = failures.RATE_LIMIT if status == 429 else failures.SERVER_ERROR
        return replace(failure, retry_after=_retry_after(error.response.headers))
    if status in (401, 403):
        return failures.UNAUTHORISED
    return failures.NOT_FOUND if status < 400 or status in (404, 405) else failures.REJECTED


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Servers say it in milliseconds, in seconds or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0.0)
    except ValueError:
        return None
