"""How many items the review queue has for each 100 resumes, in an opening with five columns.

python -m measure.review_queue FOLDER [--column KIND:TEXT]...
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from measure.installation import manage, serving

OPENING = "Review queue"
# Columns that look for words, since those are the ones that depend on facts. They suit a mix of trades.
COLUMNS = [
    "skill:Excel",
    "skill:Customer Service",
    "title:Accountant OR Chef OR Teacher OR Manager",
    "degree:Bachelor",
    "certification:CPA OR ServSafe OR Teaching",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--column", action="append", metavar="KIND:TEXT")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)):
        manage("import_resumes", "--opening", OPENING, "--wait", arguments.folder)
        _count(arguments.column or COLUMNS)


def _count(columns: list[str]) -> None:
    from recruiter.models import Fact, Opening, Resume
    from recruiter.review.queue import Queue

    opening = Opening.objects.get(name=OPENING)
    for kind, _, text in (each.partition(":") for each in columns):
        opening.columns.create(kind=kind, text=text)
    queue = Queue(opening.applications.all())
    resumes = Resume.objects.filter(status=Resume.Status.READ).count()
    print(f"{resumes} resumes with {Fact.objects.count():,} facts")
    for label, size in (("The default queue", queue.size), ("Every unstable fact", queue.size_of_everything)):
        print(f"{label}: {size:,} items, {100 * size / resumes:.0f} for each 100 resumes")
    for reason, count in Counter(
        queue.reasons.get(each.pk, "A spot check.") for each in queue.facts
    ).most_common():
        print(f"{count:5} facts: {reason}")


if __name__ == "__main__":
    main()
