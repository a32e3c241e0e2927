"""Markup in a resume, a file's name, an email or a model's reply is text wherever it is shown."""

import io
import json
import zipfile
from html import escape
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from lxml import html

from recruiter.models import Column, Decision, Person
from recruiter.review import decisions
from tests.support.files import email_of, zip_of
from tests.support.model_server import error, says
from tests.support.steps import HTMX, send, work_off

# It would become an element in text, and an attribute inside either kind of quotes.
MARKUP = "<x-ray>\" xray=\"1' xray='1"
RESUME = f"""<!doctype html><html><body><h1>Ines Lind</h1>
<p>ines@example.org | <a href="javascript:void(0)">example.org/ines</a> | <a href="data:,x">Portfolio</a></p>
<h2>Experience</h2><p><b>Planner {escape(MARKUP)}</b></p><p>Harlow Freight Ltd</p><p>June 2019 - Present</p>
<ul><li>Wrote SQL {escape(MARKUP)} for the depot.</li></ul>
<h2>Skills</h2><p>SQL, {escape(MARKUP)}</p><p style="display:none">{escape(MARKUP)} and more hidden words</p>
</body></html>""".encode()


def became_markup(text):
    return html.fromstring(f"<div>{text}</div>").xpath("//x-ray | //*[@xray]")


def test_the_check_sees_markup_that_was_not_escaped():
    for page in (MARKUP, f'<a title="{MARKUP}">', f"<a title='{MARKUP}'>"):
        assert became_markup(page)


def test_markup_stays_text_and_links_stay_our_own_on_every_page(client, admin, opening, model):
    job = {"employer": f"Invented {MARKUP}", "title": f"Planner {MARKUP}", "start": MARKUP, "end": "Present"}
    model.script = lambda request: (
        error(400, MARKUP) if request.run == 3 else says(jobs=[job], skills=[MARKUP])
    )
    attached = {f"{MARKUP}.html": RESUME, "note.txt": f"About {MARKUP}".encode()}
    files = {"a.eml": email_of(attached, text=MARKUP).as_bytes(), f"Ines Lind {MARKUP}.zip": zip_of({})}
    batch = send(opening, files | {f"again {MARKUP}.html": RESUME})
    work_off()
    upload, letter, *_ = batch.uploads.all()
    resume, ines, grid = upload.resume, upload.application, opening.get_absolute_url()
    fact = resume.facts.filter(value__contains="x-ray").first()
    decisions.report(admin, fact, fact.version, MARKUP)
    ines.notes.create(text=MARKUP, written_by=admin)
    letter.application.notes.create(text=f"Ines Lind {MARKUP}", written_by=admin)
    column = opening.columns.create(kind=Column.Kind.SKILL, text="SQL")
    Person.objects.update(name=f"Ines {MARKUP}")
    own, records = ines.get_absolute_url(), "/admin/recruiter"
    addresses = [
        f"{grid}?q=SQL",
        "/search/?q=SQL",
        own,
        letter.get_absolute_url(),
        f"{own}notes/",
        f"{own}evidence/?column={column.pk}",
        f"{own}personal-data/",
        f"{grid}compare/?application={ines.pk}&application={letter.application_id}",
        f"{grid}merges/",
        f"/batches/{batch.pk}/",
        f"/facts/{fact.pk}/",
        f"/resumes/{resume.pk}/changes/?extraction={resume.extraction_id}",
        *(f"{records}/{name}/" for name in ("resume", "extraction", "decision")),
        f"{records}/resume/{resume.pk}/change/",
        f"{records}/extraction/{resume.extraction_id}/change/",
        f"{records}/decision/{Decision.objects.get().pk}/change/",
        f"{records}/batch/{batch.pk}/change/",
        f"{records}/fact/{fact.pk}/",
        f"{records}/fact/missed/{resume.pk}/",
    ]
    client.force_login(admin)
    pages = {address: client.get(address).text for address in addresses}
    pages["toast"] = client.post("/stage/", {"application": ines.pk, "stage": "offer"}, headers=HTMX).text
    client.post("/stage/", {"application": ines.pk, "stage": "hired"})
    pages["message"] = client.get("/admin/").text
    bundle = zipfile.ZipFile(io.BytesIO(client.get(reverse("bundle", args=[ines.pk])).getvalue()))
    pages["bundle"] = bundle.read("index.html").decode()

    assert [name for name, page in pages.items() if "x-ray" not in page] == []
    assert [name for name, page in pages.items() if became_markup(page)] == []
    links = {link for page in pages.values() for _, _, link, _ in html.fromstring(page).iterlinks()}
    assert [link for link in links if urlsplit(link).scheme or urlsplit(link).netloc] == []

    exported = zipfile.ZipFile(io.BytesIO(client.get(f"{grid}export/json/").getvalue()))
    assert not [name for name in exported.namelist() if set(name) & set('<>"/')]
    basics = json.loads(exported.read(exported.namelist()[0]))["basics"]
    assert [each["url"] for each in basics["profiles"]] == ["https://example.org/ines"]


def test_a_files_name_cannot_leave_its_header_and_its_content_cannot_run(client, recruiter, opening):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg"><script>void 0</script></svg>'
    upload = send(opening, {'a"; filename="b.svg': picture}).uploads.get()
    client.force_login(recruiter)
    response = client.get(reverse("original", args=[upload.pk]))
    assert response["Content-Disposition"] == r'attachment; filename="a\"; filename=\"b.svg.txt"'
    assert response["Content-Type"] == "application/octet-stream"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "default-src 'none'" in response["Content-Security-Policy"]


@pytest.mark.parametrize(("sent", "saved"), [("CV.PDF", "CV.PDF"), ("cv.pdf.exe", "cv.pdf.exe.bin")])
def test_an_original_is_saved_only_under_a_documents_extension(client, recruiter, opening, sent, saved):
    upload = send(opening, {sent: bytes(range(9))}).uploads.get()
    client.force_login(recruiter)
    assert client.get(reverse("original", args=[upload.pk])).filename == saved
