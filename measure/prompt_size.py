"""How many prompt characters three runs send for a resume, and how many of them a server could cache.

Usage: python -m measure.prompt_size FILE...
"""

import sys
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Prefix

from extraction.llm.endpoint import Endpoint
from extraction.llm.prompt import prompt_for
from extraction.llm.reader import parts_of
from extraction.pipeline import run_readers
from extraction.reading.formats import read_document


def main(paths: list[str]) -> None:
    sizes, shared = {}, 0
    for path in paths:
        document = read_document(Path(path).read_bytes())
        sizes[path] = 0
        for part in parts_of(document, run_readers(document), Endpoint("", ())):
            prompts = [prompt_for(part.text, run) for run in (1, 2, 3)]
            sizes[path] += sum(prompt.characters for prompt in prompts)
            first, *others = (prompt.system + prompt.user for prompt in prompts)
            shared += len(prompts) * min(Prefix.similarity(first, other) for other in others)
    largest = max(sizes, key=sizes.__getitem__)
    print(f"{len(sizes)} resumes, mean {fmean(sizes.values()):,.0f}")
    print(f"most {sizes[largest]:,}, for {Path(largest).name}")
    print(f"{shared / sum(sizes.values()):.0%} of them are a prefix that the runs share")


if __name__ == "__main__":
    main(sys.argv[1:])
