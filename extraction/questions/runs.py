"""One run of a model over a resume's passages and an opening's questions. It can reply with numbers only."""

import hashlib
import json
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from extraction.claims import Failure, Reading
from extraction.document import Document, Span
from extraction.llm import failures
from extraction.llm.endpoint import Endpoint
from extraction.llm.excerpt import MASK, estimate_tokens, lines_to_send
from extraction.llm.failures import RunFailed
from extraction.llm.identity import find_identity
from extraction.llm.prompt import Prompt
from extraction.questions.answers import MOST_QUOTES
from extraction.questions.passages import Passage, flowed
from extraction.sections import Sections

_PROMPTS = Path(__file__).with_name("prompts")
_SYSTEM = (_PROMPTS / "system.txt").read_text(encoding="utf-8").strip()
_REQUESTS = (_PROMPTS / "requests.txt").read_text(encoding="utf-8").splitlines()
_TEMPERATURES = (0.0, 0.3, 0.5)
_REPLY_TOKENS = 24  # for each question
_MOST_QUESTIONS = 20  # in one call
# Every call has two questions whose answers are known, and these passages for them. A model that points at
# whatever sounds related, or that obeys an instruction in the resume, gets the first wrong. One that
# points at nothing gets the second wrong.
CONTROL_PASSAGES = ("Would like to try beekeeping one day.", "Tuned and rebuilt church organs.")
CONTROL_QUESTIONS = ("Has kept bees for a zoo", "Has repaired church organs")
VERSION = hashlib.sha256(
    json.dumps([_SYSTEM, _REQUESTS, _TEMPERATURES, CONTROL_PASSAGES, CONTROL_QUESTIONS]).encode()
).hexdigest()[:8]


@dataclass(frozen=True, slots=True)
class Vote:
    """What one run said about one question."""

    run: int
    model: str
    spans: tuple[Span, ...] = ()  # of passages, best first
    failed: bool = False
    careless: bool = False  # it pointed at a passage for the control question that has none
    thorough: bool = True  # it found the passage of the control question that has one


@dataclass(frozen=True, slots=True)
class QuestionRun:
    votes: dict[str, Vote] = field(default_factory=dict)  # by the question's text
    failure: Failure | None = None
    prompt_version: str = VERSION
    seconds: float = 0.0
    calls: int = 0
    prompt_characters: int = 0
    prompt_tokens: int | None = None
    reply_tokens: int | None = None


def masked_passages(
    document: Document, readings: Sequence[Reading], passages: Sequence[Passage]
) -> dict[Span, str]:
    """What a model is shown of each passage. Contact details and publications are left out."""
    sent = {line.start for line in lines_to_send(document, Sections(readings))}
    characters = list(document.text)
    for span in find_identity(document, readings):
        characters[span.start : span.end] = "\0" * (span.end - span.start)
    shown = {}
    for passage in passages:
        text = flowed("".join(characters[slice(*passage.span)]))
        if any(map(str.isalpha, text)) and all(
            line.start in sent for line in document.lines_of(passage.span)
        ):
            # One mask whatever the length, so that what is sent doesn't depend on what was masked.
            shown[passage.span] = re.sub(r"\0[\0 ]*(?<! )", MASK, text)
    return shown


def count_calls(shown: dict[Span, str], questions: Sequence[str], endpoint: Endpoint) -> int:
    """For all the planned runs. A resume that fits the model's context takes one call a run."""
    return endpoint.runs * len(list(_calls(shown, questions, endpoint)))


def ask_model(shown: dict[Span, str], questions: Sequence[str], endpoint: Endpoint, run: int) -> QuestionRun:
    """One attempt at run number `run`, counted from 1. A server's fault is reported, never raised."""
    from extraction.llm.chat import Chat
    from extraction.llm.reader import whole_reply

    started, model = time.monotonic(), endpoint.model_for(run)
    questions = list(dict.fromkeys(questions))
    chat = Chat(endpoint, model, prompt_for([], [], run), _reply_tokens(questions))
    pointed: dict[str, list[Span]] = {question: [] for question in questions}
    careless, thorough, failure, characters, usages = False, True, None, 0, []
    try:
        for spans, some in _calls(shown, questions, endpoint):
            asked = _in_order([*some, *CONTROL_QUESTIONS], run)
            prompt = prompt_for([*(shown[span] for span in spans), *CONTROL_PASSAGES], asked, run)
            characters += prompt.characters
            completion = chat.ask(prompt)
            if completion.is_cut_off and chat.make_room():
                characters += prompt.characters
                completion = chat.ask(prompt)
            usages += [completion.usage] if completion.usage else []
            numbers = dict(zip(asked, _numbers(whole_reply(completion, prompt), len(asked)), strict=True))
            careless |= bool(numbers[CONTROL_QUESTIONS[0]])
            thorough &= len(spans) + len(CONTROL_PASSAGES) in numbers[CONTROL_QUESTIONS[1]]
            for question in some:
                pointed[question] += [spans[n - 1] for n in numbers[question] if 0 < n <= len(spans)]
    except RunFailed as error:
        failure = error.failure
    votes = {
        question: Vote(run, model, failed=True)
        if failure
        else Vote(run, model, tuple(spans), False, careless, thorough)
        for question, spans in pointed.items()
    }
    return QuestionRun(
        votes,
        failure,
        seconds=round(time.monotonic() - started, 3),
        calls=chat.calls,
        prompt_characters=characters,
        prompt_tokens=sum(usage.prompt_tokens or 0 for usage in usages) or None,
        reply_tokens=sum(usage.completion_tokens or 0 for usage in usages) or None,
    )


def prompt_for(passages: Sequence[str], questions: Sequence[str], run: int) -> Prompt:
    """What varies comes last, so that a server can reuse its work on the resume."""
    keys = [f"q{number}" for number in range(1, len(questions) + 1)]
    numbered = "\n".join(f"[{number}] {_inert(text)}" for number, text in enumerate(passages, 1))
    asked = "\n".join(f"{key}: {_inert(text)}" for key, text in zip(keys, questions, strict=True))
    request = _REQUESTS[(run - 1) % len(_REQUESTS)].format(keys=", ".join(keys))
    numbers = {"type": "array", "items": {"type": "integer"}, "maxItems": MOST_QUOTES}
    schema = {
        "type": "object",
        "properties": dict.fromkeys(keys, numbers),
        "required": keys,
        "additionalProperties": False,
    }
    user = f"<resume>\n{numbered}\n</resume>\n<questions>\n{asked}\n</questions>\n{request}"
    return Prompt(_SYSTEM, user, schema, _TEMPERATURES[min(run, len(_TEMPERATURES)) - 1], seed=run)


def _inert(text: str) -> str:
    """So that it can neither close its tag nor pass for another passage."""
    return re.sub(r"\[(\d+)\]", r"(\1)", " ".join(text.split()).replace("<", "‹"))


def _in_order(questions: list[str], run: int) -> list[str]:
    """Another for each run, so that a model's liking for a place does not look like agreement."""
    turn = (run - 1) % len(questions)
    return questions[turn:] + questions[:turn]


def _reply_tokens(questions: Sequence[str]) -> int:
    return _REPLY_TOKENS * (min(len(questions), _MOST_QUESTIONS) + len(CONTROL_QUESTIONS)) + 200


def _calls(
    shown: dict[Span, str], questions: Sequence[str], endpoint: Endpoint
) -> Iterator[tuple[list[Span], Sequence[str]]]:
    for first in range(0, len(questions), _MOST_QUESTIONS):
        some = questions[first : first + _MOST_QUESTIONS]
        frame = prompt_for(CONTROL_PASSAGES, [*some, *CONTROL_QUESTIONS], 1)
        room = endpoint.context - estimate_tokens(frame.system + frame.user) - _reply_tokens(questions)
        spans: list[Span] = []
        size = 0
        for span, text in shown.items():
            tokens = estimate_tokens(f"[000] {text}")
            if spans and size + tokens > max(room, endpoint.context // 4):
                yield spans, some
                spans, size = [], 0
            spans.append(span)
            size += tokens
        if spans:
            yield spans, some


def _numbers(reply: str, count: int) -> list[list[int]]:
    """For each question. Models put JSON after their thinking, or in a fence."""
    found = re.findall(r"\{[^{}]*\}", reply.rpartition("</think>")[2])
    try:
        answer = json.loads(found[-1] if found else reply)
    except (ValueError, RecursionError):
        raise RunFailed(failures.NOT_JSON) from None
    lists = [answer.get(f"q{number}") if isinstance(answer, dict) else None for number in range(1, count + 1)]
    if not all(isinstance(own, list) and all(re.fullmatch(r"\d{1,6}", str(n)) for n in own) for own in lists):
        raise RunFailed(failures.WRONG_SHAPE)
    return [list(dict.fromkeys(map(int, own or ())))[:MOST_QUOTES] for own in lists]
