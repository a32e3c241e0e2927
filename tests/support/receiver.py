"""A receiver of webhooks on loopback, which checks signatures with the Standard Webhooks library."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook as Verifier

from recruiter.models import Webhook
from recruiter.queues import WEBHOOKS, attempt_next

EVENTS = ["resume.read", "stage.set", "person.erased"]


def answers(status, **headers):
    def script(request):
        request.send_response(status)
        for name, value in headers.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()

    return script


class Receiver:
    """`script` answers each request. A test may set another."""

    def __init__(self, tls=None):
        self.requests, self.script, self.secret = [], answers(204), None
        self.closing = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                receiver.requests.append((body, dict(self.headers)))
                receiver.script(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def subscribe(self, events=EVENTS):
        """In the test's own database."""
        self.webhook = Webhook.objects.create(address=self.url, events=events)
        self.secret = self.webhook.secret
        return self

    def subscribe_to(self, installation):
        """As an admin does, in a running `Installation`."""
        status, _ = installation.post("/admin/recruiter/webhook/add/", address=self.url, events=EVENTS)
        assert status == 302
        ((self.secret,),) = installation.sql(
            f"SELECT secret FROM recruiter_webhook WHERE address = '{self.url}'"
        )
        return self

    def heard(self, event):
        """The data of each delivery of this type so far. Raises if any signature is wrong."""
        messages = [Verifier(self.secret).verify(*each) for each in list(self.requests)]
        return [each["data"] for each in messages if each["type"] == event]


def deliver():
    """Do in this process what the worker does with the deliveries that are due."""
    while attempt_next(WEBHOOKS):
        pass
