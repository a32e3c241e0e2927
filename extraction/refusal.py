"""Why a file cannot be read."""


class Refusal(Exception):  # a refusal is an outcome, so the name has no "Error"
    """`code` is stable and safe to log; `reason` is a sentence that a recruiter can act on."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class NeedsOcr(Exception):
    """The file is a picture or has a scanned page, and the caller asked to read it without OCR."""
