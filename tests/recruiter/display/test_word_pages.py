import io

import docx
import pytest
from django.core.files.storage import default_storage
from PIL import Image, ImageStat

from extraction.reading.office import libreoffice
from recruiter.models import Drawing, Queue
from recruiter.queues import attempt_next
from tests.support.masking import has_print, mask
from tests.support.steps import HTMX, send, work_off


def word_file():
    document = docx.Document()
    document.add_heading("Maren Okafor", 0)
    document.add_heading("Experience", 1)
    for employer, years in (("Harlow Freight Ltd", "2019 - 2023"), ("Pinefield Foods Ltd", "2015 - 2019")):
        document.add_paragraph().add_run("Transport Planner").bold = True
        document.add_paragraph(f"{employer}\n{years}")
        document.add_page_break()
    document.add_heading("Skills", 1)
    document.add_paragraph("Excel, SQL")
    document.save(output := io.BytesIO())
    return output.getvalue()


@pytest.fixture
def upload(client, recruiter, opening):
    client.force_login(recruiter)
    upload = send(opening, {"cv.docx": word_file()}).uploads.get()
    attempt_next(Queue.READ)
    return upload


@pytest.mark.skipif(not libreoffice.find_libreoffice(), reason="needs LibreOffice")
def test_a_word_file_shows_its_text_at_once_and_then_its_pages_with_highlights_on_the_ink(client, upload):
    assert 'id="text-view"' in client.get(upload.get_absolute_url()).text
    work_off()
    views = client.get(upload.get_absolute_url()).context["views"]
    titles = [(view, each) for view in views for each in view.rectangles if "Planner" in each.mark.title]
    assert [view.page.number for view, _ in titles] == [1, 2]
    for view, each in titles:
        sent = client.get(f"/resumes/{upload.resume_id}/pages/{view.page.number}.webp")
        picture = Image.open(io.BytesIO(sent.getvalue())).convert("L")
        scale = picture.width / view.page.width
        x0, top, x1, bottom = (scale * e for e in (each.x, each.y, each.x + each.width, each.y + each.height))
        assert ImageStat.Stat(picture.crop((x0, top, x1, bottom))).mean[0] < 230
        assert picture.crop((x1, top, picture.width, bottom)).getextrema()[0] > 230
    assert "/pages/3.webp" in client.get(f"/applications/{upload.application_id}/evidence/?q=SQL").text

    # A page that was opened before the drawing goes on updating its text view.
    upload.resume.refresh_from_db()
    changes = f"/resumes/{upload.resume_id}/changes/?extraction={upload.resume.extraction_id}"
    assert 'id="text-view"' in client.get(changes, headers=HTMX).text
    assert 'id="overlay-1"' in client.get(f"{changes}&paged=", headers=HTMX).text

    mask(upload.batch.opening)
    assert "/masked/3.webp" in client.get(f"/applications/{upload.application_id}/evidence/?q=SQL").text
    covered = client.get(f"/resumes/{upload.resume_id}/masked/1.webp").getvalue()
    marks = {each.mark.title.split(": ")[-1]: each.mark.boxes[0] for each in views[0].rectangles}
    printed = " ".join(title for title, box in marks.items() if has_print(covered, box))
    assert ("Okafor" in " ".join(marks), "Okafor" in printed, "Planner" in printed) == (True, False, True)


def test_without_libreoffice_the_text_view_stays_and_pages_are_asked_for_again(client, upload, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: None)
    work_off()
    assert default_storage.listdir(upload.resume.folder)[1] == ["original"]
    assert 'id="text-view"' in client.get(upload.get_absolute_url()).text
    assert Drawing.objects.exists()


def test_a_file_that_libreoffice_cannot_lay_out_is_tried_only_once(client, upload, monkeypatch):
    monkeypatch.setattr(libreoffice, "convert", lambda *_: None)
    work_off()
    assert 'id="text-view"' in client.get(upload.get_absolute_url()).text
    assert not Drawing.objects.exists()
