"""From two applications to a shortlist in another program, in Chromium, against `serve` and real servers."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import api_script
from tests.support.browser import chromium_page, press
from tests.support.dovecot import application_email, dovecot
from tests.support.files import resume_pdf
from tests.support.installation import Installation, wait_until
from tests.support.mail_server import MailServer, links
from tests.support.receiver import Receiver
from tests.support.servers import free_ports

OPENING, PASSWORD = "Depot manager", "a long phrase"
DESK, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
IDENTITY = re.compile("Maren|Okafor|Tomas|Lind|@example.org|7946", re.IGNORECASE)
ACCOUNT = f"""
from django.contrib.auth.models import User
User.objects.create_user("rosa", password="{PASSWORD}")
"""


@pytest.fixture
def mailbox():
    with dovecot() as server:
        yield server


@pytest.fixture
def mail_server(tmp_path):
    with MailServer(tmp_path) as server:
        yield server


@pytest.fixture
def installation(tmp_path, mailbox, mail_server):
    (port,) = free_ports(1)
    with Installation(
        tmp_path,
        VERBATIM_URL=f"http://127.0.0.1:{port}",
        VERBATIM_MAILBOX_URL=mailbox.url(),
        VERBATIM_MAILBOX_SECONDS="5",
        VERBATIM_MAIL_URL=mail_server.url,
        SSL_CERT_FILE=str(mail_server.authority),
    ) as installation:
        installation.start(port)
        assert installation.manage("shell", "-c", ACCOUNT).returncode == 0
        yield installation


@pytest.fixture
def receiver(installation):
    with Receiver() as receiver:
        yield receiver.subscribe_to(installation)


@pytest.fixture
def page(installation):
    with chromium_page(installation.url) as page:
        yield page


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def become_a_stranger(page, size):
    page.goto("about:blank")
    page.context.clear_cookies()
    page.set_viewport_size(size)


def log_in_as_recruiter(page):
    become_a_stranger(page, DESK)
    page.goto("/")
    page.get_by_label("Username").fill("rosa")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Enter")


def test_from_a_form_and_an_email_to_a_shortlist_through_the_api(
    installation, page, mailbox, mail_server, receiver
):
    # The recruiter sets the opening up.
    log_in_as_recruiter(page)
    page.get_by_label("Name of the new opening").fill(OPENING)
    press(page, "Enter")
    grid = page.url
    click(page, "Settings", "link")
    page.get_by_label("Advert", exact=True).fill("Run our depot in Leeds.")
    page.get_by_label("Privacy notice", exact=True).fill("We keep applications for six months.")
    with page.expect_navigation():
        page.locator("#texts").get_by_role("button").click()
    click(page, "Turn the link on")
    page.get_by_label("The part of the address after the plus").fill("depot")
    press(page, "Enter")
    page.locator("#masking select").select_option("shortlisted")
    click(page, "Save masking")
    apply_link = page.get_by_label("The apply link", exact=True).input_value()

    # One person applies from a phone, and another by email.
    become_a_stranger(page, PHONE)
    page.goto(apply_link)
    page.get_by_label("Your name").fill("Maren Okafor")
    page.get_by_label("Your email address").fill("maren@example.org")
    page.get_by_label("Your resume").set_input_files(
        {"name": "Maren Okafor.pdf", "mimeType": "application/pdf", "buffer": resume_pdf()}
    )
    click(page, "Send your application")
    expect(page.get_by_role("heading", level=1)).to_have_text("We have your application")
    tomas = resume_pdf("Tomas Lind", email="tomas@example.org", phone="+44 20 7946 0111")
    mailbox.deliver(
        application_email("depot", {"Tomas Lind.pdf": tomas}, sender="Tomas Lind <tomas@example.org>")
    )
    wait_until(lambda: len(receiver.heard("resume.read")) == 2)
    maren, _ = sorted(each["application_id"] for each in receiver.heard("resume.read"))

    # The recruiter reviews them masked, and shares one with a manager who has no account.
    log_in_as_recruiter(page)
    page.goto(grid)
    page.keyboard.press("a")
    page.get_by_label("Kind of column").select_option("skill")
    page.get_by_label("What to look for").fill("SQL")
    press(page, "Enter")
    expect(page.locator("tbody a.name")).to_have_text([re.compile(r"^Applicant \d+$")] * 2)
    page.locator(".cell.found").first.click()
    panel = page.get_by_role("complementary", name="Evidence")
    expect(panel.locator("rect.selected").first).to_be_in_viewport()
    assert not IDENTITY.search(page.content())
    page.keyboard.press("Escape")
    page.get_by_role("row", name=f"Applicant {maren}").get_by_role("checkbox").check()
    page.locator("[popovertarget=share-menu]").first.click()
    page.get_by_label("Cover message").fill("Worth a talk?")
    page.get_by_label("Invite a hiring manager").fill("milo@example.com")
    page.get_by_role("button", name="Invite by email").click()
    expect(page.get_by_text("The invitation was sent to milo@example.com.")).to_be_visible()

    # The manager joins and answers on a phone.
    (invitation,) = mail_server.take()
    become_a_stranger(page, PHONE)
    page.goto(links(invitation, installation.url)[0])
    page.get_by_label("First name").fill("Milo")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    click(page, "Create account and accept")
    expect(page.get_by_text("Worth a talk?")).to_be_visible()
    expect(page.locator("a.name")).to_have_text([f"Applicant {maren}"])
    page.get_by_label("Comment").fill("Has planned routes like ours.")
    page.get_by_role("button", name="Interview", exact=True).click()
    expect(page.get_by_text("You answered Interview")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert not IDENTITY.search(page.content())

    # The answer reaches the recruiter, who alone sets the stage. That lifts the mask.
    log_in_as_recruiter(page)
    expect(page.get_by_role("link", name="1 reply")).to_be_visible()
    page.goto(grid)
    row = page.get_by_role("row", name=f"Applicant {maren}")
    expect(row).to_contain_text("Interview")
    assert receiver.heard("stage.set") == []
    row.locator("a.name").focus()
    page.keyboard.press("2")
    wait_until(lambda: receiver.heard("stage.set"))
    (stage,) = receiver.heard("stage.set")
    assert (stage["application_id"], stage["stage"]) == (maren, "shortlisted")

    token = installation.manage("create_token", "rosa").stdout.strip()
    (pulled,) = api_script.shortlist(installation.url, token, OPENING)
    assert list(pulled.values()) == ["Maren Okafor", "maren@example.org", "Milo: interview", "found"]
    assert len(api_script.script().splitlines()) < 30
