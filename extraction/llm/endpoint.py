"""Where model runs go, and what comes back. Importing this does not load the openai client."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from extraction.claims import Entry, Reading


@dataclass(frozen=True, slots=True)
class Endpoint:
    base_url: str
    models: tuple[str, ...]
    api_key: str = field(default="", repr=False)
    runs: int = 3
    timeout: float = 300.0  # seconds for one call
    context: int = 8192  # tokens that the server takes, prompt and reply together
    further_runs: int = 0  # at most, over the entries that the runs dispute
    wrapper: str = ""  # the audit's stand-in for a system prompt that a gateway puts in front
    reasoning: str = ""  # the `reasoning_effort` to ask for; empty leaves it to the server
    proxy: str = field(default="", repr=False)

    @property
    def server(self) -> str:
        """The address without what may be secret in it, fit to store and to show."""
        parts = urlsplit(self.base_url)
        return parts.netloc.rpartition("@")[2] + parts.path

    def model_for(self, run: int) -> str:
        """Runs count from 1 and rotate over the models."""
        return self.models[(run - 1) % len(self.models)]


@dataclass(frozen=True, slots=True)
class ModelRun:
    """One run's reading, with the record of how it was made."""

    reading: Reading
    prompt_version: str
    seconds: float = 0.0
    calls: int = 0
    prompt_characters: int = 0
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    answered_by: str = ""  # the model that the server named
    fingerprint: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    replies: tuple[str, ...] = ()
    request: str = ""  # a digest of all that was asked, and of whom
    scope: tuple[Entry, ...] = ()  # the disputed entries, when the run was shown only those
    reused: bool = False  # the replies are those to an earlier, equal request


def run_name(run: int) -> str:
    return f"run {run}"
