"""Dovecot on loopback, with TLS, and an OAuth provider whose tokens it checks."""

import grp
import json
import os
import pwd
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote

from django.db.models.functions import Now
from imapclient import IMAPClient

from recruiter.config.mailbox import configured
from recruiter.intake.mailbox import schedule
from recruiter.models import MailPoll
from recruiter.queues import MAILBOX, attempt_next
from tests.support.certificates import make_certificate
from tests.support.installation import wait_until
from tests.support.servers import free_ports, program

ADDRESS, PASSWORD = "jobs@example.com", "sesame/open:7"
TOKEN_FORM = "grant_type=client_credentials&client_id=verbatim&client_secret=quince"

_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{certificate}
ssl_key = <{key}
default_login_user = {login_user}
default_internal_user = {owner}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~
mail_fsync = never
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
}}
passdb {{
  driver = static
  mechanisms = plain
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}/mail/%n allow_all_users=yes
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
_OAUTH = """
introspection_url = {url}/introspect
introspection_mode = post
tls_ca_cert_file = {certificate}
username_attribute = email
active_attribute = active
active_value = true
"""


def application_email(
    tag, attachments, *, sender="Maren Okafor <maren@example.org>", text="Please see my resume."
):
    """To the plus-address with this tag, or with none to the mailbox's own."""
    message = EmailMessage()
    message["From"], message["To"] = sender, ADDRESS.replace("@", f"+{tag}@") if tag else ADDRESS
    message["Subject"], message["Date"] = "My application", formatdate()
    message["Message-ID"] = make_msgid(domain="example.org")
    message.set_content(text)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


class Dovecot:
    """Any user logs in with `PASSWORD`, and has a mailbox of their own."""

    def __init__(self, folder):
        self.folder, self.user = folder, ADDRESS
        self.certificate, self.key = make_certificate(folder)
        self.port, self.starttls_port = free_ports(2)
        self.tokens = {}  # those that are valid, each with its user
        self.token_lifetime = 3600
        self.provider_url = ""

    def url(self, *, password=PASSWORD, starttls=False):
        """For VERBATIM_MAILBOX_URL."""
        scheme, port = ("imap", self.starttls_port) if starttls else ("imaps", self.port)
        login = quote(self.user, safe="") + (f":{quote(password, safe='')}" if password else "")
        return f"{scheme}://{login}@127.0.0.1:{port}?address={ADDRESS}&ca={self.certificate}"

    @contextmanager
    def client(self):
        tls = ssl.create_default_context(cafile=self.certificate)
        with IMAPClient("127.0.0.1", self.port, ssl_context=tls, timeout=60) as client:
            client.login(self.user, PASSWORD)
            yield client

    def deliver(self, *messages, folder="INBOX", at=None):
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for message in messages:
                client.append(folder, bytes(message), msg_time=at)

    def lose_uids(self):
        """As when a server rebuilds its index: the inbox gets a new UIDVALIDITY, and is numbered anew."""
        home = self.folder / "mail" / self.user.partition("@")[0]
        for path in [home / "dovecot-uidlist", *home.glob("dovecot*.index*")]:
            path.unlink()

    def issue_token(self):
        token = secrets.token_urlsafe()
        self.tokens[token] = self.user
        return token


@contextmanager
def dovecot():
    executable = shutil.which("dovecot", path="/usr/sbin") or program("dovecot")
    # Not in pytest's folder, which Dovecot's own users may not enter, and which is too deep for sockets.
    with tempfile.TemporaryDirectory(prefix="dovecot-", dir="/tmp") as name:
        server = Dovecot(Path(name))
        with _provider(server):
            process = subprocess.Popen([executable, "-F", "-c", _configure(server)])
            try:
                wait_until(lambda: _listens(server, process))
                yield server
            finally:
                process.terminate()
                process.wait()


def _configure(server):
    # Dovecot refuses to run its parts as root.
    is_root = os.geteuid() == 0
    owner = pwd.getpwnam("dovecot") if is_root else pwd.getpwuid(os.geteuid())
    values = vars(server) | {
        "password": PASSWORD,
        "url": server.provider_url,
        "owner": owner.pw_name,
        "group": grp.getgrgid(owner.pw_gid).gr_name,
        "login_user": "dovenull" if is_root else owner.pw_name,
    }
    (server.folder / "oauth2.conf").write_text(_OAUTH.format(**values))
    (server.folder / "dovecot.conf").write_text(_CONFIGURATION.format(**values))
    (server.folder / "mail").mkdir()
    for path in (server.folder / "mail", server.folder / "oauth2.conf", server.certificate):
        os.chown(path, owner.pw_uid, owner.pw_gid)
    server.folder.chmod(0o755)
    return server.folder / "dovecot.conf"


def _listens(server, process):
    assert process.poll() is None, "Dovecot did not start. It says why on standard error."
    with suppress(OSError), socket.create_connection(("127.0.0.1", server.starttls_port)):
        return True


@contextmanager
def _provider(server):
    """Simulates the two endpoints of an OAuth provider: one issues tokens, and Dovecot asks the other."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = self.rfile.read(int(self.headers["Content-Length"])).decode()
            if self.path == "/introspect":
                user = server.tokens.get(dict(parse_qsl(form))["token"])
                status, answer = 200, {"active": bool(user), "email": user or server.user}
            elif form == TOKEN_FORM:
                status, answer = (
                    200,
                    {"access_token": server.issue_token(), "expires_in": server.token_lifetime},
                )
            else:
                status, answer = 401, {"error": "invalid_client", "error_description": f"Not known: {form}"}
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(server.certificate, server.key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        provider.socket = tls.wrap_socket(provider.socket, server_side=True)
        server.provider_url = f"https://localhost:{provider.server_port}"
        threading.Thread(target=provider.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield
        finally:
            provider.shutdown()


def connect(settings, monkeypatch, **variables):
    """As starting with these VERBATIM_MAILBOX_ variables would."""
    with monkeypatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(f"VERBATIM_MAILBOX_{name}", str(value))
        settings.MAILBOX = configured()
    schedule.start()


def poll():
    """Does in this process one round of the mailbox's worker. Returns the problem, if there was one."""
    MailPoll.objects.update(leased=False, due_at=Now())
    assert attempt_next(MAILBOX)
    return schedule.problem()
