"""Scripts for `ModelServer` that answer questions about numbered passages."""

import re

from extraction.questions.runs import CONTROL_PASSAGES, CONTROL_QUESTIONS
from tests.support.model_server import says


def passages_in(request):
    return {int(number): text for number, text in re.findall(r"(?m)^\[(\d+)\] (.*)$", request.resume)}


def questions_in(request):
    return dict(re.findall(r"(?m)^(q\d+): (.*)$", request.prompt.partition("<questions>")[2]))


def points(wanted):
    """A careful model. `wanted` has, for a question, some words of the passages that it points at."""
    wanted = {CONTROL_QUESTIONS[1]: CONTROL_PASSAGES[1]} | wanted

    def script(request):
        passages = passages_in(request).items()
        return says(
            **{
                key: [number for number, text in passages if question in wanted and wanted[question] in text]
                for key, question in questions_in(request).items()
            }
        )

    return script
