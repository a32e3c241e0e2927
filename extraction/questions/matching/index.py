"""Finds words and phrases in a resume's passages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from extraction.document import Span
from extraction.questions.matching.aliases import Form
from extraction.questions.matching.words import stem


class Index:
    """A question asks for a few of a resume's words, so only the passages that have one are looked into."""

    def __init__(self, words: Sequence[list[str]], language: str) -> None:
        self._words = words
        self._stems = {word: "" if word in "/." else stem(word, language) for word in set(chain(*words))}
        self._present = set(self._stems.values()) - {""}
        self._own = [set(map(self._stems.__getitem__, own)) for own in words]

    def find(self, forms: Iterable[Form]) -> dict[int, list[Span]]:
        """For each passage, the ranges of its words that are one of the forms."""
        found = defaultdict(set)
        for form in (form for form in forms if form.stems and self._present.issuperset(form.stems)):
            for passage, own in enumerate(self._own):
                if form.stems[0] in own and (places := self._places(form, self._words[passage])):
                    found[passage].update(places)
        return {passage: sorted(spans) for passage, spans in sorted(found.items())}

    def _places(self, form: Form, words: list[str]) -> list[Span]:
        positions = [at for at, word in enumerate(words) if self._stems[word]]
        stems, length = tuple(self._stems[words[at]] for at in positions), len(form.stems)
        return [
            Span(at, positions[number + length - 1] + 1)
            for number, at in enumerate(positions)
            if stems[number : number + length] == form.stems and form.allows(words[at])
        ]
