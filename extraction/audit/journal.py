"""A file of an audit's finished trials, from which the audit can go on."""

import json
from collections.abc import Sequence
from pathlib import Path

from extraction.audit.trials import Setup, Trial
from extraction.serialise import from_json, to_json


class OtherAudit(Exception):
    """The file holds something other than an audit of these resumes with this setup."""


class Journal:
    def __init__(self, path: Path, setup: Setup, resumes: Sequence[str]) -> None:
        """`resumes` tell one set of resumes from another, as their hashes do."""
        self.path = path
        heading = json.dumps({"setup": to_json(setup), "resumes": list(resumes)}).encode() + b"\n"
        path.touch(mode=0o600)
        with path.open("r+b") as file:
            lines = file.readlines()
            if not lines:
                file.write(heading)
            elif lines[0] != heading:
                raise OtherAudit
            elif not lines[-1].endswith(b"\n"):  # the audit was killed while it wrote this one
                file.truncate(file.tell() - len(lines.pop()))
        try:
            self.trials = [from_json(Trial, json.loads(line)) for line in lines[1:]]
        except ValueError:
            raise OtherAudit from None

    def add(self, trial: Trial) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(to_json(trial)) + "\n")
        self.trials.append(trial)
