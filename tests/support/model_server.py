"""An OpenAI-compatible server on loopback that answers as a test tells it to.

    with ModelServer(lambda request: says(skills=["SQL"]) if request.run == 1 else error(500)) as server:
        read_with_model(document, readings, server.endpoint(), run=1)

A script is one `Response`, a list of them (the last repeats), or a function of the `Request`.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from extraction.llm.endpoint import Endpoint


@dataclass(frozen=True)
class Request:
    body: dict
    headers: dict  # with names in lower case
    path: str = ""

    @property
    def run(self):
        return self.body.get("seed")

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def resume(self):
        return self.prompt.partition("<resume>\n")[2].partition("\n</resume>")[0]


@dataclass(frozen=True)
class Response:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float | None = 0.0  # seconds before answering; None never answers
    drip: float = 0.0  # seconds between bytes


def completion(content, *, finish_reason="stop", refusal=None, prompt_tokens=300, delay=0.0):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {
        "object": "chat.completion",
        "model": "scripted-1",
        "system_fingerprint": "fp-scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 50},
    }
    return Response(json.dumps(body), delay=delay)


def says(*, delay=0.0, **answer):
    """A well-formed reply: `says(jobs=[{"employer": ..., "title": ..., "start": ..., "end": ...}])`."""
    return completion(json.dumps(answer), delay=delay)


def error(status, message="", *, headers=None, **details):
    return Response(json.dumps({"error": {"message": message, **details}}), status, headers or {})


def silence():
    return Response(delay=None)


class ModelServer:
    def __init__(self, script, tls=None):
        self.script = script
        self.requests = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def endpoint(self, **settings):
        return Endpoint(**{"base_url": self.url, "models": ("scripted",), "timeout": 60.0} | settings)

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            count = len(self.requests)
        if isinstance(self.script, list):
            return self.script[min(count, len(self.script)) - 1]
        return self.script(request) if callable(self.script) else self.script

    def closes_within(self, seconds):
        return self._closing.wait(seconds)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received = {name.lower(): value for name, value in self.headers.items()}
        response = owner.respond(Request(body, received, self.path))
        if owner.closes_within(response.delay):
            return
        data = response.body.encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)} | response.headers
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(response.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [bytes([byte]) for byte in data] if response.drip else [data]:
                self.wfile.write(chunk)
                if owner.closes_within(response.drip):
                    return

    def log_message(self, *_):
        pass
