"""One run of a model over a document."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.claims import Claim, Entry, Reader, Reading
from extraction.document import Document
from extraction.llm import failures
from extraction.llm.chat import Chat
from extraction.llm.completion import Completion
from extraction.llm.endpoint import Endpoint, ModelRun, run_name
from extraction.llm.excerpt import Part, estimate_tokens, excerpt
from extraction.llm.failures import RunFailed
from extraction.llm.prompt import VERSION, Prompt, prompt_for
from extraction.llm.reply import claims_in, join_parts, storable

_LONGEST_REPLY = 4096  # tokens; most models allow this many, and a part of a resume needs no more
# Servers that truncate keep half a context, which is never fewer tokens than this. A count below it
# comes from a server that doesn't count, or that leaves out what it had cached.
_SMALLEST_TRUNCATION = 500
_MOST_CHARACTERS_A_TOKEN = 7


def read_with_model(
    document: Document,
    spacy_readings: Sequence[Reading],
    endpoint: Endpoint,
    run: int,
    *,
    scope: Sequence[Entry] = (),
    earlier: Iterable[ModelRun] = (),
) -> ModelRun:
    """One attempt at run number `run`, counted from 1. A server's fault is reported, never raised.

    No call is made when one of the `earlier` runs answers the very same request.
    """
    parts = parts_of(document, spacy_readings, endpoint, scope)
    request = _digest(parts, endpoint, run)
    if same := next((old for old in earlier if old.request == request and not old.reading.failure), None):
        free = replace(same, seconds=0.0, calls=0, prompt_characters=0, prompt_tokens=None, reply_tokens=None)
        return replace(free, scope=tuple(scope), reused=True)
    return replace(read_parts(parts, endpoint, run), scope=tuple(scope))


def parts_of(
    document: Document, spacy_readings: Sequence[Reading], endpoint: Endpoint, scope: Sequence[Entry] = ()
) -> list[Part]:
    return excerpt(document, spacy_readings, reply_tokens(endpoint) * 9 // 10, scope)


def reply_tokens(endpoint: Endpoint) -> int:
    """The cap on a reply, which also bounds a part of the resume."""
    # Measured on run 1, so that every run splits the resume in the same places.
    frame = prompt_for("", 1)
    return min((endpoint.context - estimate_tokens(frame.system + frame.user)) // 2, _LONGEST_REPLY)


def read_parts(parts: Sequence[Part], endpoint: Endpoint, run: int) -> ModelRun:
    started = time.monotonic()
    model = endpoint.model_for(run)
    chat = Chat(endpoint, model, prompt_for("", run), reply_tokens(endpoint))

    claims: list[Claim] = []
    completions: list[Completion] = []
    characters, failure = 0, None
    try:
        for number, part in enumerate(parts):
            prompt = prompt_for(part.text, run)
            characters += prompt.characters
            completions.append(chat.ask(prompt))
            if completions[-1].is_cut_off and chat.make_room():
                characters += prompt.characters
                completions.append(chat.ask(prompt))
            reply = whole_reply(completions[-1], prompt)
            hint = part.line if len(parts) > 1 else None
            claims = join_parts(claims, claims_in(reply, part=number, line=hint))
    except RunFailed as error:
        # Half a reading would pass for a whole one that found less.
        claims, failure = [], error.failure

    usages = [completion.usage for completion in completions if completion.usage]
    return ModelRun(
        reading=Reading(run_name(run), Reader.MODEL, tuple(claims), model=model, failure=failure),
        prompt_version=VERSION,
        seconds=round(time.monotonic() - started, 3),
        calls=chat.calls,
        prompt_characters=characters,
        prompt_tokens=sum(usage.prompt_tokens or 0 for usage in usages) or None,
        reply_tokens=sum(usage.completion_tokens or 0 for usage in usages) or None,
        answered_by=_label(completions[-1].model) if completions else "",
        fingerprint=_label(completions[-1].system_fingerprint) if completions else "",
        parameters=chat.parameters,
        replies=tuple(storable(completion.text) for completion in completions),
        request=_digest(parts, endpoint, run),
    )


def _digest(parts: Sequence[Part], endpoint: Endpoint, run: int) -> str:
    asked = [
        endpoint.base_url,
        endpoint.model_for(run),
        endpoint.wrapper,
        reply_tokens(endpoint),
        VERSION,
        run,
        *filter(None, [endpoint.reasoning]),  # left out when unset, so that stored runs still match
    ]
    return hashlib.sha256(json.dumps([*asked, *(part.text for part in parts)]).encode()).hexdigest()


def whole_reply(completion: Completion, prompt: Prompt) -> str:
    choice = completion.choices[0]
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise RunFailed(failures.DECLINED)
    if completion.is_cut_off:
        raise RunFailed(failures.CUT_OFF)
    counted = (completion.usage and completion.usage.prompt_tokens) or 0
    if _SMALLEST_TRUNCATION <= counted < prompt.characters / _MOST_CHARACTERS_A_TOKEN:
        raise RunFailed(failures.TRUNCATED)
    return completion.text


def _label(text: str | None) -> str:
    return storable(text or "")[:200]
