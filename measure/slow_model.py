"""A scripted model server on loopback that finds nothing, slowly, and counts the calls in flight."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

_REPLY = json.dumps({"choices": [{"message": {"content": '{"jobs": []}'}, "finish_reason": "stop"}]}).encode()


class SlowModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency = latency
        self.arrivals: list[float] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def in_flight(self) -> list[int]:
        """As each call arrived, itself included."""
        return [sum(at - self.latency < other <= at for other in self.arrivals) for at in self.arrivals]


class _Handler(BaseHTTPRequestHandler):
    server: SlowModel

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.arrivals.append(time.monotonic())
        time.sleep(self.server.latency)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(_REPLY)

    def log_message(self, *_: object) -> None:
        pass
