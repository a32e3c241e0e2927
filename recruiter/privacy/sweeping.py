"""What finishes by itself. Several machines may sweep at once."""

import logging
import time
from functools import cache

from django.db import DatabaseError

from recruiter.accounts import invitations
from recruiter.intake.apply_link import limits
from recruiter.privacy import erasing, leftovers, retention, scrubbing, variables, waiting_mail

logger = logging.getLogger(__name__)

SECONDS_A_STEP = 0.5  # after this, a step starts nothing new


def sweep() -> None:
    # Its statements would queue behind the scrub's locks.
    if scrubbing.is_running():
        return
    for step in (
        _log_changed_variables,
        _expire,
        _expire_mail,
        invitations.delete_old,
        limits.delete_old,
        _delete_leftovers,
        scrubbing.start_if_due,
    ):
        try:
            step()
        except DatabaseError:
            raise
        except Exception:  # the sweeper also keeps the workers alive, so it must go on
            logger.exception("The sweeper's step %s failed", step.__name__)


@cache
def _log_changed_variables() -> None:
    variables.log_changes()


def _expire() -> None:
    retention.expire_some(time.monotonic() + SECONDS_A_STEP)


def _expire_mail() -> None:
    waiting_mail.expire(after_a_restore=retention.AFTER_A_RESTORE, scrub_after=erasing.SCRUB_EXPIRED_AFTER)


def _delete_leftovers() -> None:
    deadline = time.monotonic() + SECONDS_A_STEP
    while time.monotonic() < deadline and leftovers.delete_next(leftovers.due()):
        pass
