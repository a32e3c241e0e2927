from typing import Any

from gunicorn import glogging

from recruiter.config.logs import Formatter


class Logger(glogging.Logger):  # type: ignore[misc]
    """gunicorn's own messages, in the form of all the others."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setFormatter(Formatter())
