"""Django's settings for the tests. Postgres starts only when a test asks for the database."""

import os
import tempfile

import django
import pytest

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


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The files that start a real `serve` are slow, and must not be left for one worker at the end."""
    items.sort(key=lambda item: not hasattr(item.module, "Installation"))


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
