"""Examples from the sample generator, whose files pass through the real file readers."""

from collections.abc import Iterator
from random import Random

from extraction.reading.formats import read_document
from extraction.samples.generate import generate
from training.examples import Example
from training.labelled import labelled_example

_LANGUAGES = ("en",) * 5 + ("de", "es", "fr", "it", "pt", "ru", "ru", "ja", "ja", "zh")
_PRODUCERS = ("reportlab", "reportlab", "reportlab", "docx", "docx", "html", "txt")
_FIRST_SEED = 100_000  # the tests and the samples use small seeds


def generated_examples(count: int) -> Iterator[Example]:
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        random = Random(seed)
        sample = generate(seed, language=random.choice(_LANGUAGES), producer=random.choice(_PRODUCERS))
        yield labelled_example(read_document(sample.data), sample.labels)
