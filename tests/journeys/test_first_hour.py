"""A recruiter's and an admin's first hour, in Chromium, against `serve` and a scripted model."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium_page, press
from tests.support.files import resume_pdf, zip_of
from tests.support.installation import Installation, wait_until
from tests.support.model_server import ModelServer
from tests.support.steps import DISPUTES_THE_TITLE

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture
def model_may_answer():
    return threading.Event()


@pytest.fixture
def installation(tmp_path, model_may_answer):
    with (
        ModelServer(lambda request: model_may_answer.wait() and DISPUTES_THE_TITLE) as model,
        Installation(tmp_path, OPENAI_BASE_URL=model.url, VERBATIM_MODELS="scripted") as installation,
    ):
        installation.start()
        yield installation
        model_may_answer.set()


@pytest.fixture
def page(installation):
    with chromium_page(installation.url) as page:
        yield page


def test_from_the_first_visit_to_a_resolved_flag(installation, page, model_may_answer):
    wait_until(lambda: "/setup/" in installation.output)
    page.goto(re.search(r"http\S+/setup/\S+", installation.output)[0])
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill("a long phrase")
    page.get_by_label("Password confirmation").fill("a long phrase")
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Name of the new opening").fill("Depot manager")
    page.get_by_role("button", name="Create opening").click()
    page.wait_for_url("**/openings/*/")

    # Upload and progress. The worker is held, so that the page has to change by itself.
    worker = installation.child("--queues=read")
    worker.suspend()
    archive = zip_of(
        {"cv.pdf": resume_pdf(), "copy.pdf": resume_pdf(), "locked.pdf": resume_pdf(password="x")}
    )
    page.evaluate(DROP, ["cvs.zip", list(archive)])
    expect(page.get_by_text("0 of 3 done")).to_be_visible()
    worker.resume()
    expect(page.get_by_text("3 sent: 1 read, 1 duplicate, 1 refused")).to_be_visible()
    expect(page.get_by_role("row", name="locked.pdf")).to_contain_text("password")

    # A fact leads to its highlight, and back, before the model has said anything.
    page.get_by_role("link", name="cvs.zip/cv.pdf").click()
    page.wait_for_url("**/resumes/*/")
    expect(page.locator("#readers")).to_contain_text("0 of 3 model runs")
    sql = page.get_by_role("button", name="SQL")
    highlight = page.locator(f"rect[data-for={sql.get_attribute('id')}]")
    expect(highlight).not_to_be_in_viewport()
    sql.click()
    expect(highlight).to_be_in_viewport()
    expect(page.locator("#details blockquote")).to_have_text("SQL")
    page.locator("rect", has_text="Employer: Pinefield").click()
    expect(page.locator(".fact.selected")).to_contain_text("Pinefield Foods")
    expect(page.locator(".fact.selected")).to_be_in_viewport()

    # The runs arrive on the open page, and one fact becomes unstable.
    model_may_answer.set()
    expect(page.locator("#readers")).to_contain_text("3 of 3 model runs")
    page.locator(".what .fact.unstable").click()
    expect(page.locator("#details .flag").first).to_be_visible()
    expect(page.locator("#details .votes")).to_contain_text("Depot Supervisor")
    expect(page.locator("#details .votes")).to_contain_text("Logistics Manager")
    page.get_by_text("Report as wrong").click()
    page.get_by_label("What is wrong?").fill("Just weekend cover")
    page.keyboard.press("Enter")
    expect(page.locator(".fact.reported")).to_be_visible()
    resume_page = page.url

    # The queue, by keyboard: reject, undo, then correct by selecting the first word of the quote.
    page.get_by_role("link", name="Review queue").click()
    expect(page.get_by_text("Just weekend cover")).to_be_visible()
    expect(page.locator(".crop rect.reported")).to_be_visible()
    word = page.locator(".review-fact h2").inner_text().split()[0]
    press(page, "r")
    expect(page.locator(".messagelist")).to_contain_text("Rejected")
    press(page, "u")
    expect(page.get_by_text("Just weekend cover")).to_be_visible()
    page.keyboard.press("t")
    for _ in word:
        page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("x")  # typing changes nothing
    press(page, "c")
    expect(page.locator(".messagelist")).to_contain_text(f"Corrected: “{word}”")
    page.goto(resume_page)
    expect(page.locator(".fact.confirmed")).to_have_text(f"{word}✓")

    # A missed fact.
    page.get_by_role("link", name="Add a missed fact").click()
    page.wait_for_url(re.compile("/missed/"))
    page.locator("#resume-text mark", has_text="Excel").select_text()
    page.get_by_label("Kind of the missed fact").select_option("certification")
    page.get_by_role("button", name="Add the selection").click()
    expect(page.locator(".messagelist")).to_contain_text("Added: “Excel”")

    # Bulk upload in the admin has the same ledger.
    page.goto(f"{installation.url}/admin/recruiter/batch/add/")
    page.get_by_label("Opening", exact=True).fill("Depot manager")
    files = {"new.pdf": resume_pdf("Tomas Lind"), "old.pdf": resume_pdf(), "Eva Berg.pdf": b""}
    chosen = [{"name": name, "mimeType": "application/pdf", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.get_by_text("3 sent: 1 read, 1 duplicate, 1 refused")).to_be_visible()

    # A name is erased only after a question.
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Erase its name").click()
    page.reload()
    expect(page.locator("#ledger")).to_contain_text("Eva Berg")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Erase its name").click()
    expect(page.locator(".messagelist")).to_contain_text("The file’s name was erased.")
    expect(page.locator("#ledger")).not_to_contain_text("Eva Berg")
