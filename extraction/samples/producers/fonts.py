"""Find fonts for ReportLab that have every character of a resume."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from extraction.samples.plan import Plan

# Each family is regular, bold, italic and bold italic.
Family = tuple[str, ...]
_STANDARD = {
    "sans": ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
    "serif": ("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
}
_BUNDLED = ("Vera.ttf", "VeraBd.ttf", "VeraIt.ttf", "VeraBI.ttf")
_INSTALLED = (
    tuple(f"LiberationSans-{face}.ttf" for face in ("Regular", "Bold", "Italic", "BoldItalic")),
    ("Arial.ttf", "Arial Bold.ttf", "Arial Italic.ttf", "Arial Bold Italic.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf") * 2,
)
_FOLDERS = ("/usr/share/fonts", "/System/Library/Fonts", "/Library/Fonts")
# Viewers supply these themselves, so nothing is embedded. They have one weight.
_CJK = {"ja": "HeiseiKakuGo-W5", "zh": "STSong-Light"}


def choose_family(plan: Plan) -> Family:
    if plan.language in _CJK:
        return _cjk(_CJK[plan.language])
    characters = set("".join(plan.strings()))
    if plan.theme.font in _STANDARD and all(c.encode("cp1252", "ignore") for c in characters):
        return _STANDARD[plan.theme.font]
    for files in _candidates():
        family, covered = _register(files)
        if characters <= covered:
            return family
    raise ValueError("No installed font has all the letters of this resume. Install the Liberation fonts.")


def _candidates() -> Iterator[tuple[str, ...]]:
    yield _BUNDLED
    installed = {path.name: str(path) for folder in _FOLDERS for path in Path(folder).rglob("*.ttf")}
    for files in _INSTALLED:
        if all(file in installed for file in files):
            yield tuple(installed[file] for file in files)


@cache
def _register(files: tuple[str, ...]) -> tuple[Family, set[str]]:
    fonts = [TTFont(Path(file).stem, file) for file in files]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return tuple(Path(file).stem for file in files), set(map(chr, fonts[0].face.charToGlyph))


@cache
def _cjk(name: str) -> Family:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return (name,) * 4
