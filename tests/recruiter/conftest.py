import pytest
from django.contrib.auth.models import User
from django.db import connections

from recruiter.accounts import teams
from recruiter.models import Opening, Resume, Role
from tests.support.browser import chromium_page
from tests.support.files import resume_pdf
from tests.support.mail_server import connected
from tests.support.steps import DISPUTES_THE_TITLE, send, work_off


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def opening(db):
    return Opening.objects.create(name="Depot manager")


@pytest.fixture
def recruiter(opening):
    return opening.memberships.create(user=User.objects.create(username="rosa"), role=Role.RECRUITER).user


@pytest.fixture
def manager(opening):
    """A hiring manager of the opening, with whom nobody is shared yet."""
    return opening.memberships.create(user=User.objects.create(username="milo"), role=Role.MANAGER).user


@pytest.fixture
def outsider(db):
    """Recruits for another opening."""
    return teams.create_opening(User.objects.create(username="otto"), "Night porter").created_by


@pytest.fixture
def admin(db):
    return User.objects.create(username="ada", is_staff=True)


@pytest.fixture
def other_admin(db):
    return User.objects.create(username="omar", is_staff=True)


@pytest.fixture
def resume(opening):
    send(opening, {"cv.pdf": resume_pdf()})
    work_off()
    return Resume.objects.get()


@pytest.fixture
def disputed(model, request):
    """The first job's title, on which spaCy and the model disagree."""
    model.script = DISPUTES_THE_TITLE
    return request.getfixturevalue("resume").facts.get(kind="job.title", entry="job-1", state="unstable")


@pytest.fixture
def mail_server(settings, monkeypatch, tmp_path):
    with connected(settings, monkeypatch, tmp_path) as server:
        yield server


@pytest.fixture
def browser_for(live_server, transactional_db, client, monkeypatch):
    """Chromium on the test's own database, logged in as the given user, or as nobody."""
    # Playwright keeps an event loop in this thread, which Django would take for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with chromium_page(live_server.url) as page:

        def logged_in(user):
            page.context.clear_cookies()
            client.cookies.clear()
            if user:
                client.force_login(user)
                session = {"name": "sessionid", "value": client.cookies["sessionid"].value}
                page.context.add_cookies([session | {"url": live_server.url}])
            return page

        yield logged_in
        connections.close_all()  # those that Django opened for that loop


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
