"""Read Cyrillic, which the bundled model cannot, with Tesseract where it is installed."""

import io
import shutil
import subprocess
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from PIL import Image

from extraction.reading.ocr.models import Character
from extraction.reading.ocr.pixels import Pixels

_CYRILLIC = ("rus", "ukr", "bul", "srp")
_HEIGHT, _PITCH, _MARGIN = 48, 64, 16  # pixels, of the lines on the sheet that Tesseract is given
_LINES = 400  # to a sheet; Tesseract takes nothing taller than 32,767 pixels
_SECONDS = 120


class _Word(NamedTuple):
    text: str
    left: int
    width: int
    y: float
    confidence: float


@cache
def cyrillic_languages() -> str:
    """Tesseract's name for the installed languages, or empty where it can't read Cyrillic."""
    try:
        installed = _tesseract("--list-langs").split()
    except (OSError, subprocess.SubprocessError):
        return ""
    found = [language for language in _CYRILLIC if language in installed]
    return "+".join(found + ["eng"] * ("eng" in installed)) if found else ""


def read_strips(crops: Sequence[Pixels], languages: str) -> list[list[Character]]:
    """The lines go one under another, so Tesseract never has to make sense of columns or dark bands."""
    starts = range(0, len(crops), _LINES)
    return [line for start in starts for line in _read_sheet(crops[start : start + _LINES], languages)]


def _read_sheet(crops: Sequence[Pixels], languages: str) -> list[list[Character]]:
    widths = [min(max(crop.shape[1] * _HEIGHT // crop.shape[0], 1), 8000) for crop in crops]
    tops = [_MARGIN + index * _PITCH for index in range(len(crops))]
    sheet = Image.new("L", (max(widths) + 2 * _MARGIN, tops[-1] + _PITCH), 255)
    for crop, width, top in zip(crops, widths, tops, strict=True):
        sheet.paste(Image.fromarray(crop).resize((width, _HEIGHT)), (_MARGIN, top))
    picture = io.BytesIO()
    sheet.save(picture, "PPM")
    words = _words(picture.getvalue(), languages)
    # Given English too, Tesseract often reads a lone "Курьер" as "Kypbep".
    cyrillic = _words(picture.getvalue(), languages.removesuffix("+eng"))

    lines: list[list[Character]] = [[] for _ in crops]
    for word in words:
        if word.text.isascii() and sum(map(str.isalpha, word.text)) >= 3:
            same = (other for other in cyrillic if abs(other.left - word.left) + abs(other.y - word.y) < 12)
            word = next(
                (other for other in same if other.confidence >= max(word.confidence - 0.1, 0.8)), word
            )
        index = max(bisect_right(tops, word.y) - 1, 0)
        zoom, pitch = crops[index].shape[1] / widths[index], word.width / len(word.text)
        lines[index] += [
            Character(text, (word.left - _MARGIN + (n + 0.5) * pitch) * zoom, word.confidence)
            for n, text in enumerate(word.text + " ")
        ]
    return lines


def _words(picture: bytes, languages: str) -> list[_Word]:
    table = _tesseract("-", "-", "-l", languages, "--psm", "6", "--dpi", "300", "tsv", data=picture)
    rows = (row.split("\t")[-6:] for row in table.splitlines()[1:])
    return [
        _Word(text, int(left), int(width), int(top) + int(height) / 2, float(confidence) / 100)
        for left, top, width, height, confidence, text in rows
        if text.strip()
    ]


def _tesseract(*arguments: str, data: bytes = b"") -> str:
    if shutil.which("tesseract") is None:
        raise FileNotFoundError("tesseract")
    # Workers already fill the cores. `env` adds the limit and passes the rest of the environment on.
    command = ["env", "OMP_THREAD_LIMIT=1", "tesseract", *arguments]
    return subprocess.run(
        command, input=data, capture_output=True, check=True, timeout=_SECONDS
    ).stdout.decode()
