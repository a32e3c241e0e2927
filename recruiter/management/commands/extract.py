import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from textwrap import indent
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from extraction.batch import Result, extract_files
from extraction.facts import Fact
from extraction.output import refusal_json, result_json, who_read
from extraction.refusal import Refusal

_NO_MODEL = "No model is configured, so the facts rest on the spaCy readings alone."
_MEANING = '"Verified" means checked against the resume, not that the claim is true.'


class Command(BaseCommand):
    help = "Print the cross-checked facts of resume files. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")

    def handle(self, *args: str, files: list[str], **options: Any) -> None:
        refused = 0
        outcomes = extract_files(files, settings.ENDPOINT)
        # disable=None shows the bar only on a terminal.
        with tqdm(total=len(files), unit="file", leave=False, disable=None, file=sys.stderr) as bar:
            for file, outcome in zip(files, outcomes, strict=True):
                bar.clear()
                self.stdout.write(_json_line(file, outcome) if options["json"] else _table(file, outcome))
                self.stdout.flush()
                if isinstance(outcome, Refusal):
                    refused += 1
                else:
                    for failure in outcome.failures:
                        self.stderr.write(f"{printable(file)}: a model run failed. {failure.message}")
                bar.update()
                bar.refresh()
        if not options["json"] and refused < len(files):
            self.stdout.write(_MEANING if settings.ENDPOINT else f"{_MEANING}\n{_NO_MODEL}")
        if refused:
            raise CommandError(f"Refused {refused} of {len(files)} files.")


def _json_line(file: str, outcome: Result | Refusal) -> str:
    if isinstance(outcome, Refusal):
        return json.dumps(refusal_json(file, outcome))
    return json.dumps(result_json(file, outcome.text, outcome.notices, outcome.facts))


def _table(file: str, outcome: Result | Refusal) -> str:
    rows = [f"Refused. {outcome.reason}"] if isinstance(outcome, Refusal) else _rows(outcome)
    return printable(file) + "\n" + indent("\n".join(rows), "  ") + "\n\n"


def _rows(result: Result) -> Iterator[str]:
    for notice in result.notices:
        quote = f' "{" ".join(result.text[slice(*notice.span)].split())}"' if notice.span else ""
        yield f"Note: {notice.message}{quote}"
    if not result.facts:
        yield "No facts were found in the resume."
    first = {fact.entry or fact.kind: fact.span for fact in reversed(result.facts)}
    in_groups = sorted(
        result.facts, key=lambda fact: (first[fact.entry or fact.kind], fact.entry or fact.kind)
    )
    for entry, facts in groupby(in_groups, key=lambda fact: fact.entry):
        yield from ("", entry) if entry else ("",)
        for fact in facts:
            yield f"  {fact.kind:<22} {fact.state:<9} {fact.value}"
            if fact.flags:
                yield f"  {'':<32} {_doubt(fact)}"


def _doubt(fact: Fact) -> str:
    others = [f'Also read as "{other.value}".' for other in fact.alternatives]
    return " ".join([*(flag.message for flag in fact.flags), f"Read by {who_read(fact.votes)}.", *others])


def printable(file: str) -> str:
    """A file's name may hold terminal escapes, or bytes that are not text."""
    return "".join(character if character.isprintable() else "?" for character in file)
