"""Write fictional resumes to DIR/resumes, and the facts that each one prints to DIR/labels."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from extraction.samples.content import LANGUAGES
from extraction.samples.generate import LAYOUTS, PRODUCERS, Sample, generate, layouts_for

# Roughly an inbox, less the producers that are slow to write or to read.
_LANGUAGES = (*LANGUAGES, *["en"] * 7)
_PRODUCERS = (*["reportlab"] * 6, "docx", "docx", "docx", "html", "txt", "markdown")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m extraction.samples", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0, help="of the first resume; the rest count up from it")
    parser.add_argument("--language", nargs="+", choices=LANGUAGES, default=_LANGUAGES)
    parser.add_argument("--layout", nargs="+", choices=list(LAYOUTS), default=list(LAYOUTS))
    parser.add_argument("--producer", nargs="+", choices=list(PRODUCERS), default=_PRODUCERS)
    options = parser.parse_args(arguments)

    choices = [
        (language, producer, layouts)
        for language in options.language
        for producer in options.producer
        if (layouts := [name for name in options.layout if name in layouts_for(language, producer)])
    ]
    if not choices:
        parser.error("none of those layouts exists for those languages and producers")
    try:
        for seed in range(options.seed, options.seed + options.count):
            random = Random(f"inbox {seed}")
            language, producer, layouts = random.choice(choices)
            _save(
                generate(seed, language=language, layout=random.choice(layouts), producer=producer),
                options.out,
            )
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")


def _save(sample: Sample, folder: Path) -> None:
    labels = json.dumps(sample.labels, ensure_ascii=False, indent=2).encode()
    files = {
        Path("resumes", sample.name): sample.data,
        Path("labels", sample.name).with_suffix(".json"): labels,
    }
    for path, data in files.items():
        (folder / path.parent).mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


if __name__ == "__main__":
    main()
