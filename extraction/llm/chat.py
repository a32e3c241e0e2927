"""Calls an OpenAI-compatible server, and gives up whatever parts of the request it refuses."""

import re
import ssl
import time
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai

from extraction.llm import failures
from extraction.llm.completion import Completion, parse_completion
from extraction.llm.endpoint import Endpoint
from extraction.llm.failures import RunFailed
from extraction.llm.prompt import Prompt
from extraction.llm.server_errors import failure_in_words, failure_of_status, failure_to_connect

_LARGEST_ANSWER = 2_000_000  # bytes
_THINKING = 4  # times the room for a reply, since reasoning models count their thinking against it
_LEAST_ROOM = 256  # tokens
_CAPS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("temperature", "seed", "store", "max_completion_tokens")
# A gateway that answers from its cache would keep resumes, and hide the model's noise from the audit.
_UNCACHED = {"Cache-Control": "no-cache, no-store"}
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar|structured output")
_ABOUT_THINKING = re.compile(r"reasoning|think")
_TOO_HIGH = re.compile(
    r"max_\w*tokens.*(too (large|high)|at most|less than|maximum|exceed|range|limit|<=|≤)", re.DOTALL
)


class Chat:
    """The calls of one run. What a server has refused once is not sent again."""

    def __init__(self, endpoint: Endpoint, model: str, prompt: Prompt, reply_tokens: int) -> None:
        self._endpoint = endpoint
        self._model = model
        self._room = reply_tokens
        self._may_grow = True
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
        if endpoint.reasoning:
            self.parameters["reasoning_effort"] = endpoint.reasoning

    def ask(self, prompt: Prompt) -> Completion:
        with _client(self._endpoint) as client:
            while True:
                try:
                    return self._call(client, prompt)
                except openai.APIStatusError as error:
                    self._give_way(error, prompt)
                except openai.APITimeoutError:
                    raise RunFailed(failures.TIMEOUT) from None
                except openai.APIError as error:
                    raise RunFailed(failure_to_connect(error)) from None

    def make_room(self) -> bool:
        """After a reply that was cut off: allow a longer one, and less thought. False if that was tried."""
        if not self._may_grow:
            return False
        self._may_grow = False
        # A small context leaves no more room whatever the cap is. An effort that the operator chose stays.
        self.parameters.setdefault("reasoning_effort", "none")
        for name in self.parameters.keys() & _CAPS:
            self.parameters[name] *= _THINKING
        return True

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
        return parse_completion(bytes(body))

    def _give_way(self, error: openai.APIStatusError, prompt: Prompt) -> None:
        """Make the request plainer, or raise when that cannot help. Each step drops or lowers something."""
        said, status = str(error.body).lower(), error.status_code
        named = failure_in_words(said, prompt.user)
        about_format = "response_format" in self.parameters and bool(_ABOUT_FORMAT.search(said))
        cap = next((name for name in _CAPS if name in self.parameters), None)
        if cap and self.parameters[cap] > self._room and named == failures.CONTEXT:
            self.parameters[cap] = self._room  # only the room that we added does not fit
        elif named:
            raise RunFailed(named) from None
        elif status not in (400, 422) and not (status in (500, 501) and about_format):
            raise RunFailed(failure_of_status(status, error.response.headers)) from None
        elif cap and self.parameters[cap] >= 2 * _LEAST_ROOM and _TOO_HIGH.search(said):
            self.parameters[cap] //= 2
        else:
            self._leave_out(said, about_format=about_format)

    def _leave_out(self, said: str, *, about_format: bool) -> None:
        parameters = self.parameters
        refused = [name for name in _OPTIONAL if name in parameters and re.search(rf"\b{name}\b", said)]
        if "max_tokens" in parameters and "max_tokens" in said:
            del parameters["max_tokens"]
            parameters["max_completion_tokens"] = self._room * _THINKING
        elif refused:
            for name in refused:
                del parameters[name]
        elif "reasoning_effort" in parameters and _ABOUT_THINKING.search(said):
            if parameters.pop("reasoning_effort") in ("none", "minimal"):
                parameters["reasoning_effort"] = "low"  # some models cannot stop thinking altogether
        elif not about_format and (lesser := parameters.keys() & {"seed", "store", "reasoning_effort"}):
            # The server doesn't say what it dislikes. These matter less than the schema does.
            for name in lesser:
                del parameters[name]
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
    address, _, parameters = endpoint.base_url.partition("?")
    query = dict(parse_qsl(parameters))
    headers: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
    if "api-version" in query:  # Azure's dated API, which looks for the key here
        headers["api-key"] = key
    return openai.OpenAI(
        base_url=address,
        default_query=query,
        api_key=key,
        admin_api_key="",
        default_headers={"Authorization": f"Bearer {key}", **headers, **_UNCACHED},
        timeout=endpoint.timeout,
        max_retries=0,
        # A redirect would take the resume to a server that nobody configured.
        http_client=openai.DefaultHttpxClient(
            verify=_tls(), proxy=endpoint.proxy or None, trust_env=False, follow_redirects=False
        ),
    )


@cache
def _tls() -> ssl.SSLContext:
    """Follows SSL_CERT_FILE and SSL_CERT_DIR. Loading certificates takes longer than the rest of a call."""
    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise RunFailed(failures.NO_CERTIFICATES) from None
