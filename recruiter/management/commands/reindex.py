from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from recruiter.answering import stale
from recruiter.indexing.store import store
from recruiter.management.installation import require_running
from recruiter.models import Resume


class Command(BaseCommand):
    help = "Rebuild the search index from the stored texts and facts. No file is read again."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        require_running()
        indexed = 0
        for pk in list(Resume.objects.exclude(extraction=None).values_list("pk", flat=True)):
            with transaction.atomic():
                resume = Resume.objects.select_for_update().filter(pk=pk).first()
                if resume and resume.extraction:
                    store(resume, resume.extraction.parse.document, resume.facts.all())
                    stale.mark_resume(pk)
                    indexed += 1
        self.stdout.write(f"Resumes indexed: {indexed}.")
