"""How often a labelled name, email address or phone number stays readable in masked review.

The covered text is searched for each label, and so is what Tesseract reads on the covered page pictures.
"""

import pickle
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from PIL import Image
from rapidfuzz import fuzz

from extraction.claims import Kind, Reading
from extraction.document import Document, Span
from extraction.facts import State
from extraction.masking.pictures import cover_page
from extraction.masking.text import cover, find_covered
from extraction.nlp.rules import read_with_rules
from extraction.output import Json
from extraction.pipeline import cross_check, run_readers
from extraction.reading.formats import read_document
from extraction.reading.office import libreoffice
from extraction.reading.office.pages import placed
from extraction.reading.pictures import render_pages
from extraction.refusal import Refusal
from extraction.vocabulary import fold
from measure.accuracy import folds_in, network_without
from measure.labelled import Corpus, corpus_parser, print_table

KINDS = ("name", "email", "phone")
_ALIKE = 88  # of 100: what OCR misspells a little is still readable
_PHONE_DIGITS = 7
_SHORTEST_PART = 3  # letters
_LANGUAGES = {"ru": "rus", "zh": "chi_sim", "ja": "jpn", "ko": "kor"}


@dataclass(frozen=True)
class Read:
    document: Document
    readings: tuple[Reading, ...]
    placement: Document  # the one that has the words' places on the pictures
    pictures: list[bytes]


def read(data: bytes) -> Read:
    """As the workers do."""
    document = placement = read_document(data)
    if document.format in libreoffice.FORMATS:
        data = libreoffice.convert(data, document.format, "pdf") or b""
        placement = (placed(document, data) if data else None) or document
    return Read(
        document, run_readers(document), placement, list(render_pages(data)) if placement.pages else []
    )


def covered_in(resume: Read) -> list[Span]:
    """As for an applicant who sent this one file, and typed no name."""
    facts = cross_check(resume.document, resume.readings).facts
    names = [each.value for each in facts if each.kind is Kind.NAME and each.state is State.VERIFIED]
    return find_covered(resume.document, resume.readings, names)


def labelled(labels: Json) -> Iterator[tuple[str, str]]:
    for kind, values in zip(
        KINDS, ([labels.get("name")], labels.get("emails"), labels.get("phones")), strict=True
    ):
        yield from ((kind, _first(value)) for value in values or () if value)


def is_readable(kind: str, value: str, text: str) -> bool:
    """A name in any order of its words, an address nearly whole, or a number's last seven digits."""
    if kind == "phone" and len(digits := re.sub(r"\D", "", value)) >= _PHONE_DIGITS:
        return digits[-_PHONE_DIGITS:] in re.sub(r"[\s().\-‐‑–/]", "", text)
    words = fold(value).split()
    orders = {_bare("".join(each)) for each in (words, words[::-1], words[-1:] + words[:-1])}
    bare = _bare(text)
    return any(len(bare) >= len(each) > 0 and fuzz.partial_ratio(each, bare) >= _ALIKE for each in orders)


def has_part(name: str, text: str) -> bool:
    """One word of the name with a capital, even where it means something else, as in Morgan Stanley."""
    written = {fold(word) for word in re.findall(r"[^\W\d_]+", text) if not word.islower()}
    return any(
        len(part) >= _SHORTEST_PART and part in written for part in re.findall(r"[^\W\d_]+", fold(name))
    )


def recognise(picture: bytes, language: str, cache: Path | None) -> str:
    stored = cache and cache / f"{sha256(picture).hexdigest()}.txt"
    if stored and stored.exists():
        return stored.read_text(encoding="utf-8")
    plain = BytesIO()
    Image.open(BytesIO(picture)).convert("L").save(plain, "PPM")
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", "-", "-", "-l", language]
    text = subprocess.run(command, input=plain.getvalue(), capture_output=True, check=True).stdout.decode()
    if stored:
        stored.write_text(text, encoding="utf-8")
    return text


def _first(label: str | list[str]) -> str:
    """A label may list several spellings."""
    return label if isinstance(label, str) else label[0]


def _bare(text: str) -> str:
    return re.sub(r"[^\w@█]", "", fold(text))


def _work(labels: Json) -> Iterator[str]:
    entries = [*(labels.get("jobs") or ()), *(labels.get("education") or ())]
    values = [entry.get(key) for entry in entries for key in ("employer", "title", "institution", "degree")]
    return map(_first, filter(None, [*values, *(labels.get("skills") or ())]))


def _cached(path: Path, cache: Path | None) -> Read:
    stored = cache and cache / f"{sha256(path.read_bytes()).hexdigest()}.pickle"
    if stored and stored.exists():
        return Read(*pickle.loads(stored.read_bytes()))
    result = read(path.read_bytes())
    if stored:
        stored.write_bytes(pickle.dumps(tuple(vars(result).values())))
    return result


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--cache", type=Path, help="a folder that keeps readings and OCR between runs")
    parser.add_argument(
        "--text-only", action="store_true", help="skip the pictures, which take most of the time"
    )
    parser.add_argument(
        "--uncovered", action="store_true", help="cover nothing, to see how much the check finds"
    )
    parser.add_argument("--folds", type=Path, help="read each file with the network that never saw its fold")
    parser.add_argument("--only", nargs="+", metavar="FOLD", help="of the folds, only these")
    options = parser.parse_args()
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
    folds = folds_in(options.folds) if options.folds else {}
    corpus, counts = Corpus(options.corpus), Counter[tuple[str, str, bool]]()
    installed = subprocess.run(
        ["tesseract", "--list-langs"], capture_output=True, text=True, check=True
    ).stdout

    for path in corpus.resumes():
        fold = folds.get(path.stem)
        if options.only and fold not in options.only:
            continue
        try:
            resume, labels = _cached(path, options.cache), corpus.labels(path)
        except Refusal:
            print(f"{path.name}: refused, so nothing of it is shown")
            continue
        if fold:
            readings = read_with_rules(resume.document), network_without(fold).read(resume.document)
            resume = replace(resume, readings=readings)
        spans = [] if options.uncovered else covered_in(resume)
        shown = {"text": cover(resume.document.text, spans)}
        if resume.pictures and not options.text_only:
            script = _LANGUAGES.get(labels.get("language", ""))
            language = f"eng+{script}" if script in installed.split() else "eng"
            pictures = (
                picture if options.uncovered else cover_page(picture, resume.placement, spans, number)
                for number, picture in enumerate(resume.pictures, start=1)
            )
            shown["pictures"] = "\n".join(recognise(each, language, options.cache) for each in pictures)
        for where, text in shown.items():
            for kind, value in labelled(labels):
                found = {kind: is_readable(kind, value, text)}
                found |= {"part": has_part(value, text)} if kind == "name" else {}
                counts.update((where, each, readable) for each, readable in found.items())
                for each in filter(found.get, found):
                    print(f"{path.name}: {each} in the {where}: {value}", flush=True)
        whole, left = _bare(resume.document.text), _bare(shown["text"])
        counts.update(
            ("text", "work", _bare(each) not in left) for each in _work(labels) if _bare(each) in whole
        )

    def share(where: str, *kinds: str) -> str:
        some, others = (sum(counts[where, kind, is_so] for kind in kinds) for is_so in (True, False))
        return (
            f"{some} of {some + others} ({some / (some + others):.1%})" if some + others else "not measured"
        )

    rows = {"Names": ["name"], "Emails": ["email"], "Phones": ["phone"], "All three": KINDS}
    rows |= {"One word of the name": ["part"]}
    print_table(
        ["Still readable", "In the text", "On the pictures"],
        *([label, share("text", *kinds), share("pictures", *kinds)] for label, kinds in rows.items()),
    )
    print(f"Employers, titles, schools, degrees and skills that were covered: {share('text', 'work')}")


if __name__ == "__main__":
    main()
