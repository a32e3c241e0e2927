"""A real SMTP server on loopback, which takes mail only over TLS and after a login."""

import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USER, PASSWORD, SENDER = "verbatim", "open-sesame", "verbatim@example.com"
SITE = "https://verbatim.example.com"


class MailServer:
    def __init__(self, folder, scheme="smtp"):
        """`smtp` starts TLS after the greeting, and `smtps` before it."""
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.authority = folder / "mail-authority.pem"
        authority.cert_pem.write_to_path(self.authority)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{self.port}?from={SENDER}"
        self.received, self.unknown, self.is_busy = [], set(), False
        # aiosmtpd counts only STARTTLS as TLS.
        tls = (
            {"tls_context": context, "require_starttls": True, "auth_required": True}
            if scheme == "smtp"
            else {"ssl_context": context, "auth_require_tls": False}
        )
        self._controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="mail",
            ready_timeout=60,
            authenticator=_log_in,
            **tls,
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return f"550 No mailbox for {address}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.is_busy:
            return "451 Try later"
        if not (session.authenticated and server.transport.get_extra_info("ssl_object")):
            return "530 Only over TLS, after a login"
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self):
        """The emails that have come since the last call."""
        taken, self.received = self.received, []
        return taken


def _log_in(server, session, envelope, mechanism, given):
    return AuthResult(success=tuple(given) == (USER.encode(), PASSWORD.encode()), handled=False)


@contextmanager
def connected(settings, monkeypatch, folder, scheme="smtp"):
    """A running server, through which this process sends its mail."""
    with MailServer(folder, scheme) as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(server.authority))
        settings.SENDS_EMAIL, settings.PUBLIC_URL, settings.DEFAULT_FROM_EMAIL = True, SITE, SENDER
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = USER, PASSWORD
        settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = scheme == "smtp", scheme == "smtps"
        yield server


def links(email, site=SITE):
    """The paths of the email's links to the site."""
    return [word.removeprefix(site) for word in email.get_content().split() if word.startswith(f"{site}/")]
