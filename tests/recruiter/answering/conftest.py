from tests.recruiter.grid.conftest import client, no_encoder  # noqa: F401
