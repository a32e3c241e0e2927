"""The questions of the audit and of the drift alarm. They are fixed, so that two days can be compared."""

from functools import cache, partial

from extraction.audit.edits import SKILLS
from extraction.document import Span
from extraction.llm.endpoint import Endpoint
from extraction.questions.asking import Question, read_question
from extraction.questions.encoder import Encoder
from extraction.questions.runs import QuestionRun, ask_model

QUESTIONS = (
    "Has led or managed people",
    "Has trained others",
    "Has worked with customers or patients",
    "Has improved a process or cut costs",
    "Has written reports",
    "Has a bachelor's degree or higher",
    # The audit adds one of these to the resume, which is the edit that an answer must show.
    *(f"Has used {skill}" for skill in SKILLS),
)
# Plain statements, other words, near misses and passages that answer nothing.
_CANARY = (
    "Operations Manager, Marrowgate Logistics",
    "Ran a night shift of forty people.",
    "Showed new starters how to load a trailer safely.",
    "Rearranged the dock, which saved two hours a night.",
    "Reported to the regional director.",
    "Stock Controller, Tolliver Foods",
    "Answered shoppers' complaints by telephone.",
    "Summed up the week's losses in a paper for the board.",
    "Attended a course on leadership.",
    "Would like to learn Salesforce.",
    "HND in Business Management, Wexcombe College",
    "Rota planning, SAP, Stock control, QuickBooks",
)


@cache
def audit_questions(encoder: Encoder | None) -> tuple[Question, ...]:
    return tuple(read_question(text, encoder=encoder) for text in QUESTIONS)


def ask_canary(endpoint: Endpoint, run: int) -> QuestionRun:
    from extraction.llm.runs import retried

    shown = {Span(number, number + 1): text for number, text in enumerate(_CANARY)}
    return retried(partial(ask_model, shown, QUESTIONS, endpoint, run), lambda result: result.failure)
