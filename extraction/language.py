"""Whether a resume is written in a language that has no language file."""

import pycld2
from babel import Locale

from extraction.claims import Topic
from extraction.document import Document, Notice
from extraction.headings import named_topics
from extraction.vocabulary import languages

_LEAST, _SAMPLE = 60, 5000  # characters


def _ordinary_words(document: Document) -> str:
    """Without the top lines and the capitalised words within a line, since names are from any language."""
    lines = (line.split() for line in document.text[:_SAMPLE].splitlines()[2:])
    words = (word for line in lines for n, word in enumerate(line) if not n or not word[0].isupper())
    return " ".join(word for word in words if word.isprintable() and not word.isdigit())


def unread_language(document: Document) -> Notice | None:
    """A notice if most of the text is in such a language, and no heading for jobs or degrees is known."""
    topics = (topic for line in document.lines for topic in named_topics(document.quote(line.span)))
    text = _ordinary_words(document)
    if len(text) < _LEAST or any(topic in (Topic.JOBS, Topic.EDUCATION) for topic in topics):
        return None
    sure, _, ((_, code, percent, _), *_) = pycld2.detect(text, isPlainText=True)
    code = code.partition("-")[0]
    name = Locale.parse("en").languages.get({"iw": "he", "jw": "jv"}.get(code, code))  # CLD2 has old codes
    if not sure or percent < 50 or not name or code in languages():
        return None
    message = f"The resume seems to be in {name}, which Verbatim does not read. Check it yourself."
    return Notice("unread-language", message)
