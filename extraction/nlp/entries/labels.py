"""Labels that say which field follows: "Employer: Acme", or the first cell of a form's row."""

from collections import Counter

from extraction.nlp.entries.clues import Clue, Phrase
from extraction.nlp.prose import word_count
from extraction.nlp.resume import Block, Resume, Row
from extraction.vocabulary import is_term, squeeze

OTHER = "other"  # a label of something that is no field


def label_keys(*, studies: bool) -> tuple[str, str, str]:
    """The `[labels]` lists for the role, the organisation and the dates."""
    return ("degree", "institution", "dates") if studies else ("title", "employer", "dates")


def _key_of(text: str, keys: tuple[str, ...], *, loosely: bool) -> str | None:
    """Which `[labels]` list has the text. Loosely, a part of it will do: "Name and address of employer"."""
    words = text.split() if loosely else []
    parts = [" ".join(words[n : n + length]) for length in (3, 2, 1) for n in range(len(words))]
    return next((key for name in (text, *parts) for key in keys if is_term(name, "labels", key)), None)


def form_labels(rows: list[Row], keys: tuple[str, ...]) -> dict[Block, str]:
    """The key of each first cell that is a label. Empty unless two different labels are known for certain."""
    cells = [row[0] for row in rows if len(row) == 2 and not row[0].periods and word_count(row[0].text) <= 9]
    times = Counter(squeeze(cell.text) for cell in cells)
    # A firm may be called "Post Office" too, but is not named again in the same place for the next job.
    repeated = {cell for cell in cells if times[squeeze(cell.text)] > 1}
    known = {c: _key_of(c.text, keys, loosely=c in repeated or not c.text.istitle()) for c in cells}
    if len(set(known.values()) - {None}) < 2:
        return {}
    # "Employer" and "Type of employer" both match, and the field itself comes first.
    first = {key: squeeze(cell.text) for cell, key in reversed(known.items())}
    return {
        cell: key if key and (key == "dates" or first[key] == squeeze(cell.text)) else OTHER
        for cell, key in known.items()
        if key or cell in repeated
    }


def _label_of(resume: Resume, phrases: list[Phrase], index: int, keys: tuple[str, ...]) -> str | None:
    phrase = phrases[index]
    has_colon = resume.text[phrase.span.end : phrase.span.end + 2].lstrip().startswith((":", "】"))
    in_rail = index == 0 and phrase.block is not phrases[-1].block and phrase.span == phrase.block.span
    # A phrase with known words is a name with a subtitle: "Applied Leadership Programme: Change".
    first, *rest = phrase.text.split()
    named = (
        (phrase.role or phrase.org) and rest and rest[-1].istitle() and not is_term(first, "labels", *keys)
    )
    if (has_colon or in_rail) and (key := _key_of(phrase.text, keys, loosely=has_colon and not named)):
        return key
    return OTHER if has_colon and not (phrase.role or phrase.org or index) else None


def apply_labels(resume: Resume, phrases: list[Phrase], label: str | None, *, studies: bool) -> list[Phrase]:
    """A row's phrases without its labels, each marked as its label says. `label` is that of a form's row."""
    role, org, _ = keys = label_keys(studies=studies)
    kept: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        if found := _label_of(resume, phrases, index, keys):
            # A rail names the level, and the next cell is a field still: "Secondary:   Elm School".
            label = None if found == OTHER and studies and phrase.block.text.endswith(":") else found
            continue
        if label in (role, org):
            phrase.role, phrase.org = (
                (Clue.CERTAIN, Clue.NONE) if label == role else (Clue.NONE, Clue.CERTAIN)
            )
            phrase.place, phrase.labelled, label = Clue.NONE, True, None
        elif label == OTHER and not (studies and phrase.is_known):
            phrase.aside = True
        kept.append(phrase)
    return kept
