"""Small real files whose content the tests know."""

import io
import zipfile
from email.message import EmailMessage

from reportlab.pdfgen.canvas import Canvas

LINES = [
    "= {name}",
    "{email} | {phone} | Leeds, United Kingdom",
    "# Experience",
    "* Logistics Manager",
    "Harlow Freight Ltd",
    "June 2019 - Present",
    "• Planned routes for a fleet of forty lorries.",
    "• Depot Supervisor at weekends",
    "* Transport Planner",
    "Pinefield Foods Ltd",
    "March 2015 - May 2019",
    "• Scheduled chilled deliveries and ran the yearly stocktaking.",
    "# Education",
    "* BSc Geography",
    "University of Leeds",
    "2011 - 2014",
    "\f",
    "# Skills",
    "Excel, SQL, Route planning",
]
_FONTS = {"=": ("Helvetica-Bold", 22), "#": ("Helvetica-Bold", 14), "*": ("Helvetica-Bold", 11)}


def resume_pdf(
    name="Maren Okafor", *, email="maren@example.org", phone="+44 20 7946 0958", hidden="", password=None
):
    """Two pages, with the skills on the second."""
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True, encrypt=password)
    y = 790
    for line in LINES:
        if line == "\f":
            canvas.showPage()
            y = 790
            continue
        font = _FONTS.get(line[0])
        y -= 30 if font else 16
        canvas.setFont(*(font or ("Helvetica", 10)))
        canvas.drawString(60, y, (line[2:] if font else line).format(name=name, email=email, phone=phone))
    canvas.setFillGray(1)
    canvas.drawString(60, 200, hidden)
    canvas.save()
    return output.getvalue()


def folder_of_resumes(folder, names):
    folder.mkdir()
    for name in names:
        (folder / f"{name}.pdf").write_bytes(resume_pdf(name))
    return folder


def zip_of(members, compression=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def email_of(attachments, text="Dear Rosa,\nplease find my resume attached."):
    message = EmailMessage()
    message["From"], message["Subject"] = "Maren Okafor <maren@example.org>", "Bewerbung für die Depotleitung"
    message.set_content(text)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message
