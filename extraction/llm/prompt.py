"""The request for one run. Runs differ in what should not matter: wording, field order and sampling."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction.llm.reply import ENTRIES, LISTS

_PROMPTS = Path(__file__).with_name("prompts")
_SYSTEM = (_PROMPTS / "system.txt").read_text(encoding="utf-8").strip()
_QUESTIONS = (_PROMPTS / "questions.txt").read_text(encoding="utf-8").splitlines()
_TEMPERATURES = (0.0, 0.3, 0.5)
_FIELD_ORDERS = ((0, 1, 2, 3), (1, 0, 2, 3), (2, 3, 0, 1))


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    user: str
    schema: dict[str, Any]
    temperature: float
    seed: int

    @property
    def characters(self) -> int:
        return len(self.system) + len(self.user)


def prompt_for(text: str, run: int) -> Prompt:
    variant = run - 1
    schema = _schema(variant)
    question = _QUESTIONS[variant % len(_QUESTIONS)].format(keys=", ".join(schema["properties"]))
    # What varies comes last, so that a server can reuse its work on the resume for the next run.
    user = f"<resume>\n{text}\n</resume>\n{question}"
    return Prompt(_SYSTEM, user, schema, _TEMPERATURES[min(variant, len(_TEMPERATURES) - 1)], seed=run)


def _schema(variant: int) -> dict[str, Any]:
    order = _FIELD_ORDERS[variant % len(_FIELD_ORDERS)]
    entries = {
        key: _array(_object({list(fields)[index]: {"type": ["string", "null"]} for index in order}))
        for key, fields in (reversed(ENTRIES.items()) if variant % 2 else ENTRIES.items())
    }
    return _object(entries | {key: _array({"type": "string"}) for key in LISTS})


def _array(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """Strict mode wants every property required and no others allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


# Follows the wording and the schemas by itself, so that nobody has to remember to change it.
VERSION = hashlib.sha256(
    json.dumps([_SYSTEM, _QUESTIONS, _TEMPERATURES, [_schema(variant) for variant in range(6)]]).encode()
).hexdigest()[:8]
