import hashlib
import json
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from textwrap import fill
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from extraction.audit.edits import Edit
from extraction.audit.journal import Journal, OtherAudit
from extraction.audit.report import Report, answers_heading, report
from extraction.audit.subjects import MOST, USUAL_NUMBER, Subject, generated, subject
from extraction.audit.trials import Interrupted, Setup, run_trial
from extraction.document import Document
from extraction.questions.encoder import encoder_or_none
from extraction.reading.formats import read_document
from extraction.refusal import Refusal
from extraction.serialise import to_json
from recruiter.stability.report_page import standalone_html


class Command(BaseCommand):
    help = "Measure how far the facts move after edits that should not matter. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="*", type=Path, metavar="FILE", help="resumes to use in place of generated ones")
        add("--resumes", type=int, default=USUAL_NUMBER, metavar="N", help="how many to generate")
        add("--json", action="store_true", help="print the report as JSON")
        add("--html", type=Path, metavar="PATH", help="also write the report as one HTML file")
        add("--journal", type=Path, metavar="PATH", help="keep finished trials here, and go on from them")
        add("--ask-model", action="store_true", help="put the questions to the model too: twice the calls")
        add("--dry-run", action="store_true", help="say how many calls it would take, and make none")

    def handle(self, *args: str, files: list[Path], resumes: int, **options: Any) -> None:
        if not 1 <= (len(files) or resumes) <= MOST:
            raise CommandError(f"An audit takes 1 to {MOST} resumes.")
        if options["html"] and (options["html"].is_dir() or not options["html"].parent.is_dir()):
            raise CommandError(f"The report cannot be written to {options['html']}.")
        documents = [_read(file) for file in files] or [read_document(generated(n)) for n in range(resumes)]
        setup = Setup.of(settings.ENDPOINT, ask_model=options["ask_model"])
        path = options["journal"] or Path(tempfile.gettempdir(), f"verbatim-audit-{uuid4().hex}.jsonl")
        journal = _open(path, setup, documents)

        todo = setup.remaining(
            range(len(documents)), {(trial.resume, trial.edit) for trial in journal.trials}
        )
        calls = f"about {setup.calls(len(todo))} calls to {', '.join(setup.models)} at {setup.server}"
        cost = calls if setup.models else "no calls, as no model is configured"
        self.stderr.write(f"{len(todo)} trials on {len(documents)} resumes: {cost}.", style_func=str)
        if not options["dry_run"]:
            _make_trials(todo, documents, journal, ask_model=options["ask_model"])
            result = report(setup, journal.trials)
            self.stdout.write(json.dumps(to_json(result)) if options["json"] else "\n".join(_lines(result)))
            if options["html"]:
                options["html"].write_text(standalone_html(result), encoding="utf-8")
        if not options["journal"]:
            path.unlink()


def _read(file: Path) -> Document:
    try:
        return read_document(file.read_bytes())
    except OSError as error:
        raise CommandError(f"{file} cannot be opened: {error.strerror}.") from None
    except Refusal as refusal:
        raise CommandError(f"{file} was refused. {refusal.reason}") from None


def _open(path: Path, setup: Setup, documents: Sequence[Document]) -> Journal:
    hashes = [hashlib.sha256(document.text.encode()).hexdigest() for document in documents]
    if len(set(hashes)) < len(hashes):
        raise CommandError("Two of the resumes are the same, which would make the intervals too narrow.")
    try:
        return Journal(path, setup, hashes)
    except OSError as error:
        raise CommandError(f"The journal {path} cannot be written: {error.strerror}.") from None
    except OtherAudit:
        raise CommandError(f"{path} is not the journal of an audit of these resumes and settings.") from None


def _make_trials(
    todo: Sequence[tuple[int, Edit]], documents: Sequence[Document], journal: Journal, *, ask_model: bool
) -> None:
    @lru_cache(maxsize=1)
    def subject_at(number: int) -> Subject:
        return subject(number, documents[number])

    encoder = encoder_or_none(settings.ENCODER_DIR)
    try:
        # disable=None shows the bar only on a terminal.
        for number, edit in tqdm(todo, unit="trial", leave=False, disable=None, file=sys.stderr):
            journal.add(
                run_trial(subject_at(number), edit, settings.ENDPOINT, encoder=encoder, ask_model=ask_model)
            )
    except (Interrupted, KeyboardInterrupt) as error:
        advice = f"To go on, run the same command with --journal {journal.path}"
        raise CommandError(f"{str(error) or 'Stopped.'} {advice}") from None


def _lines(result: Report) -> Iterator[str]:
    headings = {
        "raw": "Other facts that changed in one raw model run",
        "cross_checked": "Other facts that changed in the cross-checked result",
        "answers": f"{answers_heading(result.setup)}: those that changed",
    }
    for column, heading in headings.items():
        if rows := [(row.label, effect) for row in result.rows if (effect := getattr(row, column))]:
            yield f"{heading}, with the 95% interval:"
            for label, effect in rows:
                interval = f"({100 * effect.changed.low:.1f} to {100 * effect.changed.high:.1f})"
                seen = f" Edit seen in {effect.detected} of {effect.chances}." if effect.chances else ""
                yield f"  {label:<31}{effect.changed.value:>7.1%} {interval:<17}{effect.words}{seen}"
            yield ""
    yield "\n\n".join(
        fill(paragraph, 100) for paragraph in (*result.summary, *result.answers_summary, result.limits)
    )
