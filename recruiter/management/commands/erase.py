from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from recruiter.management.installation import require_running
from recruiter.management.people import described, person_named
from recruiter.models import Person
from recruiter.privacy import erasing
from recruiter.privacy.models import Leftover


class Command(BaseCommand):
    help = "Erase people, in every opening. Without --yes, only say what would be erased."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("people", nargs="+", metavar="PERSON", help="an id, a name or an email address")
        parser.add_argument("--yes", action="store_true", help="erase them; this cannot be undone")
        parser.add_argument("--alone", action="store_true", help="applicants who look alike are other people")

    def handle(self, *, people: list[str], yes: bool, alone: bool, **options: Any) -> None:
        require_running()
        chosen = {person.pk: person for person in map(person_named, people)}
        try:
            erasing.check(None, chosen)
            if not alone:
                _refuse_if_some_look_alike(set(chosen))
            if not yes:
                self._preview(chosen)
                raise CommandError("Nothing was erased. To erase this for good, add --yes.")
            left = erasing.erase(None, set(chosen))
        except erasing.ErasureError as error:
            raise CommandError(error) from error
        self.stdout.write(f"Erased: person {', '.join(map(str, chosen))}.")
        if left:
            self.stderr.write(f"Possible mentions that were left, since they may be of others: {left}.")
        if stuck := Leftover.objects.filter(erasure__person__in=chosen).exclude(problem="").first():
            self.stderr.write(f"The storage still has their files: {stuck.problem}. Verbatim keeps trying.")

    def _preview(self, chosen: dict[int, Person]) -> None:
        for person in chosen.values():
            self.stdout.write(described(person))
        for mention in erasing.mentions_of(None, set(chosen)):
            before, words, after = mention.excerpt
            fate = "Goes" if mention.hit.sure else "Stays"
            self.stdout.write(f"{fate}. {mention.place}: {before}[{words}]{after}")


def _refuse_if_some_look_alike(person_ids: set[int]) -> None:
    if alike := erasing.alike(None, person_ids):
        others = Person.objects.filter(pk__in=alike).order_by("pk")
        listed = "\n".join(f"  {described(each)} ({alike[each.pk]})" for each in others)
        raise CommandError(
            f"These may be the same person. Add their ids, or --alone if they are not.\n{listed}"
        )
