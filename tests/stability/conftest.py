import pytest
from django.contrib.auth.models import User

from recruiter.models import Opening
from tests.model_server import ModelServer, error


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def opening(db):
    return Opening.objects.create(name="Analyst")


@pytest.fixture
def admin(db, client):
    user = User.objects.create(username="ada", is_staff=True)
    client.force_login(user)
    return user


@pytest.fixture
def model(settings):
    """A connected model. A test sets its `script`."""
    with ModelServer(error(400)) as server:
        settings.ENDPOINT = server.endpoint()
        yield server
