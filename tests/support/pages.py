"""Small real PDFs, drawn line by line, and what the pipeline makes of them."""

from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from extraction.pipeline import extract

WIDTH, HEIGHT = 595, 842


class Pages:
    """Coordinates are points from the top left."""

    def __init__(self, **options):
        self.buffer = BytesIO()
        self.canvas = Canvas(self.buffer, pagesize=(WIDTH, HEIGHT), **options)

    def text(self, x, y, text, size=10, font="Helvetica", color=(0, 0, 0), mode=0, spacing=0):
        self.canvas.saveState()
        self.canvas.setFillColorRGB(*color)
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, HEIGHT - y, text, mode=mode, charSpace=spacing)
        self.canvas.restoreState()
        return self

    def column(self, x, y, lines):
        """ "!" starts the name, "#" a heading and "*" a bold line. A tab moves to the right margin."""
        for line in lines.strip("\n").split("\n"):
            line = line.strip(" ")
            size = {"!": 20, "#": 13}.get(line[:1], 10)
            y += 8 * (size > 10)
            left, _, right = line.lstrip("!#*").partition("\t")
            self.text(x, y, left, size, "Helvetica-Bold" if line[:1] in ("!", "#", "*") else "Helvetica")
            if right:
                self.text(440, y, right)
            y += size + 4
        return self

    def box(self, x, y, width, height, color):
        self.canvas.setFillColorRGB(*color)
        self.canvas.rect(x, HEIGHT - y - height, width, height, stroke=0, fill=1)
        return self

    def turn(self):
        self.canvas.showPage()
        return self

    def pdf(self):
        self.canvas.save()
        return self.buffer.getvalue()


def one_column(lines):
    return Pages().column(50, 50, lines).pdf()


def facts_of(resume):
    """`resume` is a file's bytes, or the text of a plain text file."""
    data = resume if isinstance(resume, bytes) else "\n".join(map(str.strip, resume.split("\n"))).encode()
    return extract(data).checked.facts


def values(facts, kind):
    return [fact.value for fact in facts if fact.kind == kind]


def entries(facts, type):
    """Each job as (employer, title, start, end), or each degree as (institution, degree, start, end)."""
    fields = (
        ("employer", "title", "start", "end") if type == "job" else ("institution", "degree", "start", "end")
    )
    found = {}
    for fact in facts:
        if fact.kind.startswith(f"{type}."):
            found.setdefault(fact.entry, {})[fact.kind.partition(".")[2]] = fact.value
    return [tuple(entry.get(field) for field in fields) for entry in found.values()]
