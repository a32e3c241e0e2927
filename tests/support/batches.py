"""Sending files to a real installation, stopping them halfway, and seeing what became of them."""

from contextlib import contextmanager

from tests.support.files import folder_of_resumes
from tests.support.installation import wait_until


def send(installation, folder, opening, count=6):
    """No two openings get the same file."""
    names = [
        f"{first} {opening}" for first in ("Ana", "Ben", "Cai", "Dov", "Eva", "Fay", "Gil", "Hal")[:count]
    ]
    done = installation.manage(
        "import_resumes", "--opening", opening, folder_of_resumes(folder / opening, names)
    )
    assert done.returncode == 0, done.stderr


@contextmanager
def saving_held(installation):
    """Workers that have read a file stand still inside the transaction that saves it."""
    with installation.connect() as connection:
        connection.execute("LOCK TABLE recruiter_parse IN SHARE MODE")
        yield
        connection.close()  # a commit would fail where the test has killed the server


def wait_until_held(installation, workers):
    waiting = "pg_locks WHERE NOT granted AND relation = 'recruiter_parse'::regclass"
    wait_until(lambda: installation.count(waiting) == workers)


def results(installation, opening):
    """For each distinct file, once no work is left: its status, and how many extractions it has."""
    wait_until(lambda: installation.count("recruiter_job") + installation.count("recruiter_drawing") == 0)
    return installation.sql(f"""
        SELECT status, (SELECT count(*) FROM recruiter_extraction WHERE resume_id = resume.id)
        FROM recruiter_resume AS resume WHERE id IN (
            SELECT resume_id FROM recruiter_upload
            JOIN recruiter_batch AS batch ON batch.id = batch_id
            JOIN recruiter_opening AS opening ON opening.id = opening_id AND opening.name = '{opening}')
        ORDER BY id""")
