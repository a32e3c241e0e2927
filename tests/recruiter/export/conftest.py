from tests.recruiter.grid.conftest import client  # noqa: F401
