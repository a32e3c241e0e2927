"""The way in: read a question once, and answer it for any number of resumes.

Importing this loads neither spaCy, onnxruntime nor openai.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from extraction.claims import Reading
from extraction.document import Document
from extraction.facts import CrossCheck
from extraction.questions.agreement import agreed_answer
from extraction.questions.answers import Answer, BadQuestion
from extraction.questions.credentials import (
    CredentialQuestion,
    Credentials,
    answer_credential,
    built_in_credentials,
    read_credential_question,
)
from extraction.questions.encoder import Encoder
from extraction.questions.matching.aliases import Aliases, built_in_aliases
from extraction.questions.matching.statements import answer_requirement
from extraction.questions.passages import passages_of
from extraction.questions.requirement import Requirement, read_requirement
from extraction.questions.resume import Resume, dated_entries
from extraction.questions.runs import Vote
from extraction.questions.tenure import (
    SinceQuestion,
    YearsQuestion,
    answer_since,
    answer_years,
    read_time_question,
)
from extraction.questions.vectors import vectors_of
from extraction.sections import Sections
from extraction.skills import Skills, built_in

# Raise the first when passages or vectors are made differently, and the second when answers may differ.
PASSAGES_VERSION = 2
ANSWERS_VERSION = 2
LONGEST_QUESTION = 300  # characters

Question = Requirement | CredentialQuestion | YearsQuestion | SinceQuestion


def read_question(
    text: str,
    *,
    encoder: Encoder | None = None,
    credentials: Credentials | None = None,
    skills: Skills | None = None,
    aliases: Aliases | None = None,
) -> Question:
    """Its wording tells its kind. Raises `BadQuestion`. Only a `Requirement` is ever put to a model."""
    if len(text) > LONGEST_QUESTION:
        raise BadQuestion(f"A question has at most {LONGEST_QUESTION} characters. Ask one thing in each.")
    plain = " ".join(text.split())

    def requirement(words: str) -> Requirement | None:
        read = read_requirement(words, aliases or built_in_aliases(), skills or built_in(), encoder)
        return read if read.parts else None

    if timed := read_time_question(plain):
        time, jobs = timed
        return (
            replace(time, text=text, jobs=requirement(jobs))
            if isinstance(time, YearsQuestion)
            else replace(time, text=text)
        )
    if named := read_credential_question(plain, credentials or built_in_credentials()):
        return replace(named[0], text=text, subject=requirement(named[1]))
    if stated := requirement(text):
        return stated
    raise BadQuestion('The question names nothing to look for. Try one such as "Has run payroll".')


def resume_of(
    document: Document,
    readings: Sequence[Reading],
    checked: CrossCheck,
    received: date,
    encoder: Encoder | None = None,
) -> Resume:
    passages = passages_of(document, Sections(readings), checked)
    vectors = vectors_of(passages, encoder) if encoder else None
    return Resume(passages, dated_entries(checked.facts), received, vectors)


def answer(question: Question, resume: Resume, votes: Sequence[Vote] = (), planned: int = 0) -> Answer:
    """`votes` are those that have come in of `planned` model runs."""
    match question:
        case YearsQuestion():
            return answer_years(question, resume)
        case SinceQuestion():
            return answer_since(question, resume)
        case CredentialQuestion():
            return answer_credential(question, resume)
    if votes or planned:
        return agreed_answer(question, resume, votes, planned)
    return answer_requirement(question, resume)
