from uuid import uuid4

import pytest

from recruiter.intake.mailbox import tokens
from recruiter.models import MailRoute
from tests.support.dovecot import connect, dovecot


@pytest.fixture(scope="session")
def running():
    with dovecot() as server:
        yield server


@pytest.fixture
def server(running, opening, settings, monkeypatch):
    """An empty mailbox that Verbatim is connected to. The opening has the tag "depot"."""
    running.user, running.token_lifetime = f"{uuid4().hex}@example.com", 3600
    running.tokens.clear()
    tokens.forget()
    MailRoute.objects.create(opening=opening, tag="depot")
    connect(settings, monkeypatch, URL=running.url())
    return running
