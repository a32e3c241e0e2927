"""Real providers' answers, as their documents and bug reports give them, replayed on loopback."""

import json
import re
import ssl
import subprocess
from pathlib import Path
from typing import get_args

import pytest
from openai.types.shared import chat_model

from extraction.llm import chat
from extraction.llm.outage import is_outage
from extraction.llm.reader import read_with_model
from tests.support.model_server import ModelServer, Response, completion, error, says
from tests.support.scripted_readings import RESUME, document_of

ANSWER = json.dumps({"skills": ["SQL"]})
GOOD = says(skills=["SQL"])


def choice(**fields):
    return Response(json.dumps({"choices": [{"finish_reason": "stop", **fields}]}))


def thinking():
    return choice(message={"content": "", "reasoning": "Let me see, the first"}, finish_reason="length")


def run_on(server, document=RESUME, **settings):
    return read_with_model(document, (), server.endpoint(**settings), 1)


def outcome(run):
    return run.reading.failure.code if run.reading.failure else [claim.quote for claim in run.reading.claims]


@pytest.mark.parametrize("page", ["README.md", "docs/models.md"])
def test_the_openai_model_that_we_suggest_is_not_deprecated(page):
    text = (Path(__file__).parents[3] / page).read_text()
    (model,) = re.findall(r"api\.openai\.com.*VERBATIM_MODELS=(\S+)", text)
    _, deprecated = Path(chat_model.__file__).read_text().split("Deprecated values:")
    assert model in get_args(chat_model.ChatModel)
    assert f'"{model}"' not in deprecated


@pytest.mark.parametrize(
    ("response", "code", "pauses"),
    [
        (error(400, "Your credit balance is too low to access the Anthropic API."), "quota", True),
        (
            Response('[{"error": {"code": 400, "message": "API key not valid. Please pass one."}}]', 400),
            "unauthorised",
            True,
        ),
        (error(400, "acme/none is not a valid model ID", code=400), "not-found", True),
        (error(400, "The response was filtered.", code="content_filter", param="prompt"), "declined", False),
        (choice(message={"content": ANSWER}, error={"code": 502, "message": "Gone"}), "server-error", True),
        (choice(error={"code": 429, "message": "Rate limited upstream"}), "rate-limit", True),
        (choice(message={"content": ""}, finish_reason="error"), "server-error", True),
    ],
)
def test_a_fault_is_known_at_the_first_call_whatever_its_status(response, code, pauses):
    with ModelServer(response) as server:
        run = run_on(server)
        assert (outcome(run), run.calls) == (code, 1)
        assert is_outage(run.reading.failure, server.endpoint(), "scripted") == pauses


@pytest.mark.parametrize("everything", [True, False])
def test_a_400_in_unknown_words_pauses_only_if_every_request_gets_it(everything):
    with ModelServer(lambda r: error(400, "Suspended") if everything or r.resume else GOOD) as server:
        run = run_on(server)
        assert outcome(run) == "rejected"
        assert is_outage(run.reading.failure, server.endpoint(), "scripted") == everything


def test_an_error_that_quotes_the_resume_is_not_taken_for_a_fault_of_the_account():
    document = document_of("Maren Okafor\nSkills\nCredit balance is too low")
    with ModelServer(lambda request: error(400, f"Invalid input: {request.resume}")) as server:
        assert outcome(run_on(server, document)) == "rejected"
    assert "too low" in server.requests[0].resume


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"content": "", "reasoning_content": ANSWER}, ["SQL"]),
        ({"content": ANSWER, "reasoning_content": '{"skills": ["Draft"]}'}, ["SQL"]),
        ({"content": None, "reasoning": 'Perhaps {"skills": ["Draft"]}, but'}, "not-json"),
        (
            {
                "content": [
                    {"type": "thinking", "thinking": [{"type": "text", "text": "{hm}"}]},
                    {"type": "text", "text": ANSWER},
                ]
            },
            ["SQL"],
        ),
    ],
)
def test_the_reply_is_told_from_the_thoughts(message, expected):
    with ModelServer(choice(message=message)) as server:
        assert outcome(run_on(server)) == expected


def test_a_reply_that_was_cut_off_is_asked_for_again_with_more_room():
    with ModelServer(lambda r: GOOD if r.body["max_tokens"] > 9000 else thinking()) as server:
        run = run_on(server)
    assert (outcome(run), run.calls) == (["SQL"], 2)


@pytest.mark.parametrize("least", ["none", "low"])
def test_a_model_with_no_more_room_is_asked_to_think_less(least):
    def script(request):
        effort = request.body.get("reasoning_effort")
        if request.body["max_tokens"] > 5000:
            return error(400, "This model's maximum context length is 8192 tokens.")
        if effort not in (None, least):
            return error(400, f"Unsupported value: 'reasoning_effort' does not support '{effort}'.")
        return GOOD if effort else thinking()

    with ModelServer(script) as server:
        run = run_on(server)
    assert (outcome(run), run.parameters["reasoning_effort"]) == (["SQL"], least)


def test_a_model_that_never_ends_is_asked_only_twice():
    with ModelServer(completion(" " * 900, finish_reason="length")) as server:
        run = run_on(server)
    assert (outcome(run), run.calls) == ("cut-off", 2)


def test_the_effort_that_was_set_is_sent_and_kept():
    with ModelServer([thinking(), GOOD]) as server:
        run_on(server, reasoning="medium")
    assert [request.body["reasoning_effort"] for request in server.requests] == ["medium", "medium"]


def test_a_model_that_cannot_think_keeps_the_rest_of_the_request():
    refusal = error(400, '"small" does not support thinking')
    with ModelServer(lambda r: refusal if "reasoning_effort" in r.body else GOOD) as server:
        run = run_on(server, reasoning="low")
    assert (outcome(run), run.calls, run.parameters["seed"]) == (["SQL"], 2, 1)


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: 3900. This model supports at most 2048 completion tokens.",
        "max_tokens: 3900 > 2048, which is the maximum allowed number of output tokens",
        "`max_tokens` must be less than or equal to `2048`",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 2048]",
    ],
)
def test_a_cap_that_is_too_high_is_lowered(words):
    with ModelServer(
        lambda r: GOOD if r.body.get("max_tokens", 9999) <= 2048 else error(400, words)
    ) as server:
        run = run_on(server)
    assert (outcome(run), run.calls) == (["SQL"], 2)


def test_an_azure_address_keeps_its_version():
    with ModelServer(GOOD) as server:
        run_on(server, base_url=f"{server.url}/deployments/d?api-version=2024-10-21", api_key="k")
    (request,) = server.requests
    assert request.path == "/v1/deployments/d/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == "k"


@pytest.mark.parametrize(("answer", "expected"), [(GOOD, ["SQL"]), (Response(status=407), "proxy")])
def test_calls_go_through_the_proxy_that_was_set(answer, expected):
    with ModelServer(GOOD) as server, ModelServer(answer) as proxy:
        assert outcome(run_on(server, proxy=proxy.url.removesuffix("/v1"))) == expected
    assert server.requests == []
    assert [request.path for request in proxy.requests] == [f"{server.url}/chat/completions"]


@pytest.mark.parametrize(
    ("trusted", "expected"), [("own.pem", ["SQL"]), ("missing.pem", "certificate"), (None, "certificate")]
)
def test_an_organisations_own_certificate_is_trusted_once_it_is_named(
    trusted, expected, tmp_path, monkeypatch
):
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out own.pem -subj /CN=own -addext"
    subprocess.run([*command.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    monkeypatch.setattr(chat, "_tls", chat._tls.__wrapped__)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / trusted) if trusted else "")
    with ModelServer(GOOD, tls) as server:
        assert outcome(run_on(server)) == expected
