"""Log records as lines of JSON, or of plain text on a terminal."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

# What `extra=` may add to a line. All are ids, codes or figures.
FIELDS = ("job", "resume", "attempt", "seconds", "code", "status_code")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in FIELDS if hasattr(record, name)},
        }
        kind, _, place = record.exc_info or (None, None, None)
        if kind:
            # An exception's own message may quote a resume, so only its type and place are kept.
            line |= {"error": kind.__name__, "stack": "".join(traceback.format_tb(place))}
        if not sys.stderr.isatty():
            return json.dumps(line)
        error = f"\n{line['stack']}{line['error']}" if kind else ""
        return f"{line['time'][11:19]} {line['level']}: {line['message']}{error}"
