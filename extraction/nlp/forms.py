"""Entries set as a form, with a label in the first cell of each row: "Employer | Acme"."""

from collections import Counter

from extraction.nlp.prose import word_count
from extraction.nlp.resume import Block, Row
from extraction.vocabulary import is_term, squeeze


def label_key(text: str, keys: tuple[str, ...], *, loosely: bool) -> str | None:
    """Which `[labels]` list has the text. Loosely, a part of it will do: "Name and address of employer"."""
    words = text.split() if loosely else []
    parts = [" ".join(words[n : n + length]) for length in (3, 2, 1) for n in range(len(words))]
    return next((key for name in (text, *parts) for key in keys if is_term(name, "labels", key)), None)


def form_labels(rows: list[Row], keys: tuple[str, ...]) -> dict[Block, str]:
    """Each label's key, or "other". Empty unless two different labels are known for certain."""
    cells = [row[0] for row in rows if len(row) == 2 and not row[0].periods and word_count(row[0].text) <= 9]
    times = Counter(squeeze(cell.text) for cell in cells)
    # A firm may be called "Post Office" too, but is not named again in the same place for the next job.
    repeated = {cell for cell in cells if times[squeeze(cell.text)] > 1}
    known = {c: label_key(c.text, keys, loosely=c in repeated or not c.text.istitle()) for c in cells}
    if len(set(known.values()) - {None}) < 2:
        return {}
    # "Employer" and "Type of employer" both match, and the field itself comes first.
    first = {key: squeeze(cell.text) for cell, key in reversed(known.items())}
    return {
        cell: key if key and (key == "dates" or first[key] == squeeze(cell.text)) else "other"
        for cell, key in known.items()
        if key or cell in repeated or cell.line.bullet or cell.text.endswith(":")
    }
