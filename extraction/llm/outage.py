"""Tells a server that is down from a request that it cannot handle."""

from extraction.claims import Failure
from extraction.llm import failures
from extraction.llm.chat import Chat
from extraction.llm.endpoint import Endpoint
from extraction.llm.prompt import Prompt

_OF_THE_SERVER = {
    failure.code
    for failure in (
        failures.RATE_LIMIT,
        failures.QUOTA,
        failures.NOT_FOUND,
        failures.CERTIFICATE,
    )
}
# One resume can provoke these by itself, and must not stop the others for good. Gateways answer
# 403 for text that their filter dislikes, and some providers answer 400 for a fault of the account.
_OF_EITHER = {
    failure.code
    for failure in (
        failures.UNREACHABLE,
        failures.TIMEOUT,
        failures.SERVER_ERROR,
        failures.NOT_A_COMPLETION,
        failures.UNAUTHORISED,
        failures.PROXY,
        failures.REJECTED,
    )
}
_PING = Prompt("Reply with OK.", "OK?", {}, 0.0, seed=0)


def is_outage(failure: Failure, endpoint: Endpoint, model: str) -> bool:
    """Where the failure does not say, a call with no resume in it does."""
    if failure.code not in _OF_EITHER:
        return failure.code in _OF_THE_SERVER
    try:
        Chat(endpoint, model, _PING, reply_tokens=16).ask(_PING)
    except failures.RunFailed as error:
        return error.failure.code in _OF_THE_SERVER | _OF_EITHER
    return False
