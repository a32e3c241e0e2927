"""A server's answer to a chat request, in the shapes that real servers give it."""

import json
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from extraction.llm import failures
from extraction.llm.failures import RunFailed
from extraction.llm.server_errors import failure_in_answer


class _Chunk(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Chunk] | None = None  # Mistral gives a list, with its thoughts as one chunk
    reasoning: Any = Field(None, validation_alias=AliasChoices("reasoning_content", "reasoning"))
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(None, ge=0, lt=2**24)
    completion_tokens: int | None = Field(None, ge=0, lt=2**24)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    system_fingerprint: str | None = None
    usage: _Usage | None = None

    @property
    def text(self) -> str:
        """The reply, without the thoughts that the server has set apart."""
        message = self.choices[0].message
        content = message.content or ""
        if isinstance(content, list):
            content = "".join(chunk.text for chunk in content if chunk.type == "text")
        # LM Studio applies the schema from the first token, and then files the JSON as thought.
        thought = message.reasoning.strip() if isinstance(message.reasoning, str) else ""
        return thought if not content.strip() and thought.startswith("{") else content

    @property
    def is_cut_off(self) -> bool:
        return self.choices[0].finish_reason in ("length", "model_length")


def parse_completion(body: bytes) -> Completion:
    try:
        answer = json.loads(body)
        if failure := failure_in_answer(answer):
            raise RunFailed(failure)
        return Completion.model_validate(answer)
    except ValidationError:
        raise RunFailed(failures.NOT_A_COMPLETION) from None
    except (ValueError, RecursionError):
        raise RunFailed(
            failures.SERVER_ERROR if body.startswith(b"{") else failures.NOT_A_COMPLETION
        ) from None
