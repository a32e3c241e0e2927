import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pypdfium2
from reportlab.lib.utils import ImageReader

from tests.support.pages import HEIGHT, WIDTH, Pages, one_column

LINES = "!Maren Okafor\n#Experience\n*Head Chef\nTern Hotels Ltd"
PROGRAM = """
import sys
from extraction.reading.formats import read_document
from extraction.refusal import NeedsOcr

for path in sys.argv[1:]:
    try:
        print(read_document(open(path, "rb").read(), ocr=False).text.split()[0])
    except NeedsOcr:
        print("NeedsOcr")
print(*{"onnxruntime", "extraction.reading.ocr.recognition"} & set(sys.modules))
"""


def test_with_ocr_off_scans_are_handed_back_and_its_libraries_stay_unloaded(tmp_path):
    picture = pypdfium2.PdfDocument(one_column(LINES))[0].render(scale=2).to_pil()
    picture.save(png := BytesIO(), "PNG")
    mixed = Pages().column(50, 50, LINES).turn()
    mixed.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
    files = {"text": one_column(LINES), "picture": png.getvalue(), "second-page-scanned": mixed.pdf()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", PROGRAM, *(tmp_path / name for name in files)]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[4], text=True)
    assert printed.split() == ["Maren", "NeedsOcr", "NeedsOcr"]
