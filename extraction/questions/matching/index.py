"""Finds words and phrases in a resume's passages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from extraction.document import Span
from extraction.questions.matching.aliases import Form
from extraction.questions.matching.words import stem


class Index:
    """Where each stem stands in some passages."""

    def __init__(self, words: Sequence[list[str]], language: str) -> None:
        self.words = words
        self._stems = [[(stem(word, language), at) for at, word in enumerate(own)] for own in words]
        self._stems = [[pair for pair in own if pair[0] and pair[0] not in "/."] for own in self._stems]
        self._places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for passage, own in enumerate(self._stems):
            for position, (root, _) in enumerate(own):
                self._places[root].append((passage, position))

    def find(self, forms: Iterable[Form]) -> dict[int, list[Span]]:
        """For each passage, the ranges of its words that are one of the forms."""
        found = defaultdict(list)
        for form in (form for form in forms if form.stems):
            for passage, position in self._places.get(form.stems[0], ()):
                run = self._stems[passage][position : position + len(form.stems)]
                if tuple(root for root, _ in run) == form.stems and form.allows(
                    self.words[passage][run[0][1]]
                ):
                    found[passage].append(Span(run[0][1], run[-1][1] + 1))
        return {passage: sorted(set(spans)) for passage, spans in found.items()}
