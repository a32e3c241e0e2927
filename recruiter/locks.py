from enum import IntEnum


class AdvisoryLock(IntEnum):
    """The keys of the Postgres locks that keep several machines from doing one thing at once."""

    MIGRATING = 0x7665_0001
    SWEEPING = 0x7665_0002
    ERASING = 0x7665_0003
    SCRUBBING = 0x7665_0004
