"""The ways in which a run fails. A server's own words are never repeated: they may quote the resume."""

from extraction.claims import Failure

_CONTEXT = "Set VERBATIM_MODEL_CONTEXT to the server's real context, or give the server a larger one."

UNREACHABLE = Failure(
    "unreachable",
    "The model server cannot be reached. Check OPENAI_BASE_URL and, behind a proxy, VERBATIM_MODEL_PROXY.",
    passing=True,
)
PROXY = Failure("proxy", "The proxy did not let the call through. Check VERBATIM_MODEL_PROXY.")
CERTIFICATE = Failure(
    "certificate",
    "The model server's certificate is not trusted. Name your organisation's authority in SSL_CERT_FILE.",
)
NO_CERTIFICATES = Failure("certificate", "SSL_CERT_FILE does not name a readable file of PEM certificates.")
TIMEOUT = Failure(
    "timeout",
    "The model did not answer in time. A slow one needs a higher VERBATIM_MODEL_TIMEOUT.",
    passing=True,
)
RATE_LIMIT = Failure("rate-limit", "The model server asked for fewer requests.", passing=True)
SERVER_ERROR = Failure("server-error", "The model server reported an error of its own.", passing=True)
QUOTA = Failure("quota", "The account at the model provider has run out of credit.")
UNAUTHORISED = Failure("unauthorised", "The model server refused the key. Check OPENAI_API_KEY.")
NOT_FOUND = Failure(
    "not-found", "The server has no such model or address. Check VERBATIM_MODELS and OPENAI_BASE_URL."
)
REJECTED = Failure("rejected", "The model server rejected even the plainest request. Its log says why.")
NOT_A_COMPLETION = Failure(
    "not-a-completion", "The answer is not a chat completion. OPENAI_BASE_URL usually ends in /v1."
)
CONTEXT = Failure("context", f"The request is too long for the model. {_CONTEXT}")
TRUNCATED = Failure("truncated", f"The server read only part of the request. {_CONTEXT}")
DECLINED = Failure("declined", "The model, or a filter in front of it, declined to answer.")
CUT_OFF = Failure("cut-off", "The reply broke off before its end.")
NOT_JSON = Failure("not-json", "The model replied with something other than JSON.")
WRONG_SHAPE = Failure("wrong-shape", "The model's JSON does not have the fields that were asked for.")

# These say something about the model. The rest say only that it could not be asked.
OF_THE_MODEL = (DECLINED, CUT_OFF, NOT_JSON, WRONG_SHAPE)


class RunFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.code)
        self.failure = failure
