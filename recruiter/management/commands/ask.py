import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from extraction.questions.answers import Answer, BadQuestion, Finding
from extraction.questions.asking import Question, read_question
from extraction.questions.batch import Answers, ask_files
from extraction.questions.encoder import EncoderMissing, encoder_folder, load_encoder
from extraction.questions.passages import flowed
from extraction.refusal import Refusal
from recruiter.management.commands.extract import printable

_FINDINGS = {
    Finding.FOUND: "found",
    Finding.NEEDS_A_LOOK: "needs a look",
    Finding.NOT_FOUND: "not found in the resume",
}
_MEANING = '"Found" means that the resume states it, not that it is true or that the person is suitable.'


class Command(BaseCommand):
    help = "Answer questions about resume files with quotes, as a column would. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument(
            "--question", action="append", required=True, dest="texts", metavar="TEXT", help="may be repeated"
        )
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")

    def handle(self, *args: str, files: list[str], texts: list[str], **options: Any) -> None:
        folder = self._encoder()
        questions = [_question(text, folder) for text in texts]
        show = _json_line if options["json"] else _table
        refused = 0
        outcomes = ask_files(files, questions, settings.ENDPOINT, folder)
        # disable=None shows the bar only on a terminal.
        with tqdm(total=len(files), unit="file", leave=False, disable=None, file=sys.stderr) as bar:
            for file, outcome in zip(files, outcomes, strict=True):
                bar.clear()
                self.stdout.write(show(file, texts, outcome))
                self.stdout.flush()
                if isinstance(outcome, Refusal):
                    refused += 1
                else:
                    for failure in outcome.failures:
                        self.stderr.write(f"{printable(file)}: a model run failed. {failure.message}")
                bar.update()
                bar.refresh()
        if not options["json"] and refused < len(files):
            self.stdout.write(_MEANING)
        if refused:
            raise CommandError(f"Refused {refused} of {len(files)} files.")

    def _encoder(self) -> Path | None:
        try:
            folder = encoder_folder(settings.ENCODER_DIR)
            load_encoder(folder)
        except EncoderMissing as missing:
            self.stderr.write(str(missing))
            return None
        return folder


def _question(text: str, folder: Path | None) -> Question:
    try:
        return read_question(text, encoder=load_encoder(folder) if folder else None)
    except BadQuestion as error:
        raise CommandError(f'"{printable(text[:60])}": {error}') from None


def _json_line(file: str, texts: list[str], outcome: Answers | Refusal) -> str:
    if isinstance(outcome, Refusal):
        refusal = {"status": "refused", "reason": outcome.reason, "code": outcome.code}
        return json.dumps({"file": file, **refusal, "answers": []})
    answers = [_answer_json(text, answer) for text, answer in zip(texts, outcome.answers, strict=True)]
    return json.dumps({"file": file, "status": "read", "reason": None, "answers": answers})


def _answer_json(text: str, answer: Answer) -> dict[str, Any]:
    quotes = [
        {"quote": each.quote, **each.span._asdict(), "entry": each.entry}
        | {"note": each.note or None, "standing": each.standing}
        for each in answer.quotes
    ]
    runs = {"agree": answer.agree, "of": answer.runs} if answer.runs else None
    return {
        "question": text,
        "finding": answer.finding,
        "quotes": quotes,
        "note": answer.note or None,
        "runs": runs,
    }


def _table(file: str, texts: list[str], outcome: Answers | Refusal) -> str:
    rows = [f"Refused. {outcome.reason}"] if isinstance(outcome, Refusal) else _rows(texts, outcome)
    return printable(file) + "\n" + indent("\n".join(map(printable, rows)), "  ") + "\n\n"


def _rows(texts: list[str], outcome: Answers) -> Iterator[str]:
    for text, answer in zip(texts, outcome.answers, strict=True):
        runs = f" ({answer.agree} of {answer.runs} model runs)" if answer.agree else ""
        yield f"{text}: {_FINDINGS[answer.finding]}{runs}. {answer.note}".rstrip()
        for quote in answer.quotes:
            about = ", ".join(filter(None, (quote.entry, quote.note)))
            yield f'  "{flowed(quote.quote)}"' + (f" ({about})" if about else "")
