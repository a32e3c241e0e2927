import pytest


@pytest.fixture
def admin(admin, client):
    client.force_login(admin)
    return admin
