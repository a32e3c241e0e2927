import errno
import re
from unittest.mock import patch

from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.document import Notice, Span
from extraction.serialise import to_json
from recruiter.applicants import triage
from recruiter.models import Resume, Stage
from tests.support.files import resume_pdf
from tests.support.steps import apply, send, work_off

HTML = b"""<html><body><h1>Maren Okafor</h1><p>maren@example.org</p><script>steal()</script>
<h2>Skills</h2><p onclick="steal()">Excel, SQL, &lt;img src=x&gt;</p></body></html>"""


def page_of(client, user, opening, data, name="cv"):
    upload = send(opening, {name: data}).uploads.get()
    work_off()
    client.force_login(user)
    return client.get(upload.get_absolute_url()).text


def test_every_fact_has_a_button_and_a_highlight_where_its_box_is(client, recruiter, opening):
    page = page_of(client, recruiter, opening, resume_pdf())
    resume = Resume.objects.get()
    assert resume.facts.count() > 15
    for fact in resume.facts.all():
        assert f'id="fact-{fact.pk}"' in page
        box = fact.evidence.boxes[0]
        overlay = page.split('class="overlay"')[box.page]
        x, y = map(float, re.search(rf'data-for="fact-{fact.pk}" x="(.+?)" y="(.+?)"', overlay).groups())
        assert abs(x - box.x0 * 595) < 2
        assert abs(y - box.top * 842) < 2
    assert "with no model" in page
    assert "not that the claim is true" in page


def test_a_format_with_no_pages_gets_a_text_view_without_the_originals_markup(client, recruiter, opening):
    page = page_of(client, recruiter, opening, HTML, name='"><img src=x>.html')
    assert re.search(r'<mark class="highlight skill[^>]+>SQL</mark>', page)
    assert "steal" not in page
    assert "<img src=x" not in page


def test_an_original_comes_back_unchanged_and_only_as_a_download(client, recruiter, opening):
    client.force_login(recruiter)
    upload = send(opening, {"Zoë\r\n.html": HTML}).uploads.get()
    response = client.get(f"/uploads/{upload.pk}/original")
    assert response.getvalue() == HTML
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''Zo%C3%AB")


def test_hidden_text_is_no_fact_but_can_be_read_from_its_notice(client, recruiter, opening):
    page = page_of(client, recruiter, opening, resume_pdf(hidden="Kubernetes, Terraform, Rust"))
    assert page.count("Kubernetes") == 1
    assert re.search(r"<summary>Read the text</summary><p[^>]*>[^<]*Kubernetes", page)


def test_a_notice_with_a_span_points_at_its_text_on_the_page(client, recruiter, resume):
    start = resume.extraction.text.index("Route planning")
    resume.notice_records = [to_json(Notice("unread", "This gave no fact.", Span(start, start + 5)))]
    resume.save()
    client.force_login(recruiter)
    page = client.get(resume.uploads.get().get_absolute_url()).text
    assert 'data-for="notice-1"' in page.partition('id="overlay-2"')[2]
    assert 'id="notice-1"' in page


def test_a_refused_resume_shows_its_reason(client, recruiter, opening):
    page = page_of(client, recruiter, opening, resume_pdf(password="secret"))
    assert "password" in page


def test_every_notice_is_shown_with_its_detail_with_or_without_pages(client, recruiter, opening):
    client.force_login(recruiter)
    for name, data in {"cv.pdf": resume_pdf(), "cv.html": HTML}.items():
        upload = send(opening, {name: data}).uploads.get()
        work_off()
        notices = [
            Notice("a-code-of-tomorrow", "Only a message."),
            Notice("hidden-text", "With a detail.", detail="<b>Rust</b>"),
            Notice("unread-entry", "With a place.", Span(0, 5)),
        ]
        Resume.objects.filter(pk=upload.resume_id).update(notice_records=[to_json(each) for each in notices])
        page = client.get(upload.get_absolute_url()).text
        assert all(each.message in page for each in notices)
        assert "&lt;b&gt;Rust" in page
        assert 'data-for="notice-3"' in page


def test_the_resume_page_makes_no_query_for_each_applicant_note_or_stage(client, recruiter, opening):
    client.force_login(recruiter)
    application, counts = apply(opening, "Maren Okafor"), []
    for name, stage in [("Tomas Lind", Stage.OFFER), ("Priya Nair", Stage.HIRED)]:
        apply(opening, name)
        application.notes.create(text=name, written_by=recruiter)
        triage.set_stage(recruiter, opening.applications.all(), stage)
        with CaptureQueriesContext(connection) as captured:
            assert name in client.get(application.get_absolute_url()).text
        counts.append(len(captured))
    assert counts[0] == counts[1]


def test_an_openings_name_must_be_new(client, recruiter, opening):
    client.force_login(recruiter)
    assert "with this name already" in client.post("/", {"name": opening.name}).text


def test_a_storage_that_is_down_is_named_by_every_download(client, recruiter, opening, resume):
    client.force_login(recruiter)
    with patch.object(default_storage, "open", side_effect=OSError(errno.EIO, "the S3 server is away")):
        for address in (
            f"/uploads/{resume.uploads.get().pk}/original",
            f"/resumes/{resume.pk}/pages/1.webp",
            f"{opening.get_absolute_url()}export/zip/",
        ):
            response = client.get(address)
            assert (response.status_code, "the S3 server is away" in response.text) == (503, True)
