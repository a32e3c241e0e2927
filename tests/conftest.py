"""Django's settings for the tests. Postgres starts only when a test asks for the database."""

import os
import tempfile

import django
import pytest

from tests.support.model_server import ModelServer, error

# The tests must never reach a developer's own database, broker or model.
for name in list(os.environ):
    if name.startswith(("VERBATIM_", "OPENAI_", "CELERY_")) or name == "DATABASE_URL":
        del os.environ[name]

# At import and not in a hook, because recruiter/conftest.py may import the models before any hook runs.
FOLDER = tempfile.TemporaryDirectory(prefix="verbatim-tests-")
os.environ["VERBATIM_DATA_DIR"] = f"{FOLDER.name}/data"
os.environ["DJANGO_SETTINGS_MODULE"] = "recruiter.settings"
django.setup()
# pytest's own workers would inherit it, and load the settings before they have a data folder of their own.
del os.environ["DJANGO_SETTINGS_MODULE"]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that start `serve` or a browser, before `-m` chooses among them."""
    for item in items:
        if _starts_serve(item) or "browser_for" in item.fixturenames:
            item.add_marker("service")
    yield
    # They are slow, and must not be left for one worker at the end.
    items.sort(key=lambda item: not _starts_serve(item))


def _starts_serve(item):
    return hasattr(item.module, "Installation")


def pytest_unconfigure():
    FOLDER.cleanup()


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    from django.conf import settings

    from recruiter.service import cluster
    from recruiter.service.children import Children

    data = settings.DATA_FOLDER
    data.create()
    with cluster.running(data, Children(data.path / "processes.json")):
        yield


@pytest.fixture
def model(settings):
    """A connected model. A test sets its `script`."""
    with ModelServer(error(400)) as server:
        settings.ENDPOINT = server.endpoint()
        yield server
