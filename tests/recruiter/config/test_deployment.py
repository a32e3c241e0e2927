"""The settings that follow from an https address and a mail server."""

import json
import os
import socket
import subprocess
import sys
import threading

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured

from recruiter.accounts import reset_links
from recruiter.config import environment
from tests.support.installation import MANAGE

BEHIND_A_PROXY = """
import json
from django.core.management import call_command
from django.test import Client

call_command("check", "--deploy", "--fail-level=WARNING")
client, proxied = Client(headers={"Host": "127.0.0.1:8000"}), {"X-Forwarded-Proto": "https"}
page = client.get("/password/forgotten/", headers=proxied)
print(json.dumps({
    "health": client.get("/healthz").status_code,
    "plain": client.get("/login/").get("Location"),
    "proxied": page.status_code,
    "headers": dict(page.headers),
    "secure": page.cookies["csrftoken"]["secure"],
}))
"""


def test_with_an_https_address_the_deploy_check_is_clean_and_a_proxy_works(db, settings):
    variables = {
        "VERBATIM_URL": "https://verbatim.example.com",
        "VERBATIM_MAIL_URL": "smtp://localhost?from=verbatim@example.com",
    }
    command = [sys.executable, MANAGE, "shell", "--verbosity=0", "--command", BEHIND_A_PROXY]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    check, answers = done.stdout.splitlines()
    assert check == "System check identified no issues (0 silenced)."
    answers = json.loads(answers)
    headers = answers.pop("headers")
    login = "https://verbatim.example.com/login/"
    assert answers == {"health": 200, "plain": login, "proxied": 200, "secure": True}
    assert headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("url", "server"),
    [
        (
            "smtp://v%40a.example:p%2Fw@mail.example",
            ("smtp", "mail.example", 587, "v@a.example", "p/w", "v@a.example"),
        ),
        ("smtps://mail.example?from=v+1@a.example", ("smtps", "mail.example", 465, "", "", "v+1@a.example")),
        (
            "smtp+plain://localhost:2525?from=v@a.example",
            ("smtp+plain", "localhost", 2525, "", "", "v@a.example"),
        ),
    ],
)
def test_one_variable_names_the_mail_server(monkeypatch, url, server):
    monkeypatch.setenv("VERBATIM_MAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="needs VERBATIM_URL"):
        environment.mail_server()
    monkeypatch.setenv("VERBATIM_URL", "https://verbatim.example.com")
    assert environment.mail_server() == server


@pytest.mark.parametrize(
    "url", ["mail.example", "smtp://u:hush@mail.example", "http://a:25?from=v@a", "smtp://a:port?from=v@a"]
)
def test_a_malformed_mail_server_is_named_without_its_password(monkeypatch, url):
    monkeypatch.setenv("VERBATIM_MAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match="VERBATIM_MAIL_URL must name") as raised:
        environment.mail_server()
    assert "hush" not in str(raised.value)


def test_a_mail_server_that_refuses_is_logged_and_breaks_nothing(db, settings, caplog):
    def refuse():
        with listener.accept()[0] as client:
            client.sendall(b"421 Try later\r\n")

    account = User.objects.create_user("rosa", "rosa@example.org")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=refuse, daemon=True).start()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = listener.getsockname()
        reset_links.send(account.email)
    assert f"did not take the reset link for account {account.pk}" in caplog.text
