"""Against Dovecot: each message is taken once, goes where it should, and stays as it is on the server."""

import errno
import logging
import socket
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.urls import reverse

from recruiter.config.mailbox import configured
from recruiter.intake import receiving
from recruiter.intake.mailbox import connection, delivery, polling, schedule
from recruiter.models import Batch, Mail, MailFolder, MailPoll, MailRoute, Opening, Person, Upload
from recruiter.privacy import erasing
from recruiter.queues import MAILBOX, QUEUES, attempt_next
from tests.support.applicants import resume_text
from tests.support.certificates import make_certificate
from tests.support.dovecot import PASSWORD, TOKEN_FORM, application_email, connect, poll
from tests.support.steps import outcomes, reasons, work_off
from tests.support.traces import tables_with


def email(tag, name="Maren Okafor"):
    sender = f"{name} <{name.split()[0].lower()}@example.org>"
    return application_email(tag, {f"{name}.txt": resume_text(name)}, sender=sender)


def arrived(opening):
    names = Upload.objects.filter(batch__opening=opening).values_list("name", flat=True)
    return [name.rpartition("/")[2].removesuffix(".txt") for name in names]


def waiting():
    return list(Mail.waiting().order_by("pk").values_list("why_waiting", flat=True))


def with_header(message, name, value):
    message[name] = value
    return message


class Killed(BaseException):
    """Stands in for a kill: no handler of the product's catches it."""


def test_a_resume_is_read_and_the_server_is_left_as_it_was(server, opening):
    message = email("Depot")
    server.deliver(message)
    assert (poll(), poll()) == ("", "")
    work_off()
    assert outcomes(Batch.objects.get()) == {"Email from maren@example.org/Maren Okafor.txt": "read"}
    assert "Please see my resume." in Upload.objects.get().email
    assert opening.applications.get().person.name == "Maren Okafor"
    with server.client() as client:
        client.select_folder("INBOX", readonly=True)
        (kept,) = client.fetch(client.search(), ["FLAGS", "BODY.PEEK[]"]).values()
    assert kept[b"FLAGS"] == (b"\\Recent",)
    assert kept[b"BODY[]"].replace(b"\r\n", b"\n") == bytes(message)


def test_mail_goes_by_folder_then_by_envelope_then_by_address(server, opening):
    other = MailRoute.objects.create(
        opening=Opening.objects.create(name="Porter"), tag="p", folder="Stellen.Pförtner"
    )
    server.deliver(email("depot", "Ana Filed"), folder=other.folder)
    server.deliver(
        with_header(email("depot", "Ben Blind"), "Delivered-To", "jobs+p@example.com"),
        with_header(email("", "Cleo Copied"), "Cc", "Jobs <JOBS+depot@example.com>"),
    )
    assert poll() == ""
    assert (arrived(other.opening), arrived(opening)) == (["Ana Filed", "Ben Blind"], ["Cleo Copied"])


def test_headers_with_the_slips_of_real_mail_programs_are_understood(server, opening):
    senders = ["ana@example.net <Ana@example.org>", "Cole, Ben <ben@example.org>", "Zoë <zoë@example.org>"]
    to = "jobs+depot@example.com <jobs+depot@example.com>;"
    server.deliver(*(f"From: {each}\nTo: {to}\n\n{each} ran a depot".encode() for each in senders))
    poll()
    names = Upload.objects.filter(batch__opening=opening).values_list("name", flat=True)
    assert list(names) == [f"Email from {name}@example.org/text.txt" for name in ("ana", "ben", "zoë")]


def test_what_fits_no_open_opening_waits_and_says_why(server, opening):
    closed = Opening.objects.create(name="Porter", status=Opening.Status.CLOSED)
    MailRoute.objects.create(opening=closed, tag="porter")
    server.deliver(
        email(""),
        email("deopt"),
        email("porter"),
        with_header(email("depot"), "Cc", "jobs+porter@example.com"),
        with_header(email("depot"), "Auto-Submitted", "auto-replied"),
        with_header(email(""), "Cc", "jobs+depot@example.net"),
    )
    poll()
    assert waiting() == [
        "It names no opening.",
        "No opening has the address with +deopt.",
        "Its opening was closed.",
        "It is addressed to several openings.",
        "It is an automatic reply or a bounce.",
        "It names no opening.",
    ]
    assert not Upload.objects.exists()


def test_filing_mail_assigns_what_waits_and_doubles_nothing(server, opening):
    waits, delivered = email("", "Ana Waits"), email("depot", "Ben Here")
    server.deliver(waits, delivered)
    poll()
    MailRoute.objects.update(folder="Depot")
    server.deliver(waits, delivered, folder="Depot")
    poll()
    assert (arrived(opening), waiting()) == (["Ben Here", "Ana Waits"], [])


def test_a_changed_uidvalidity_doubles_nothing_misses_nothing_and_brings_nobody_back(server, opening, admin):
    server.deliver(
        email("", "Gone Soon"), email("depot", "Ines Quillfeather"), email("depot", "Ben Cole"), email("")
    )
    poll()
    work_off()
    erasing.erase(admin, [Person.objects.get(name="Ines Quillfeather").pk])
    before = MailFolder.objects.get()
    with server.client() as client:
        client.select_folder("INBOX")
        client.delete_messages([1])
        client.expunge()
    server.deliver(email("depot", "Cleo Marsh"))
    server.lose_uids()
    assert poll() == ""
    after = MailFolder.objects.get()
    assert after.uid_validity != before.uid_validity
    assert after.last_uid == before.last_uid  # so the new message has a number that was passed already
    assert (arrived(opening), Mail.objects.count()) == (["", "Ben Cole", "Cleo Marsh"], 5)
    assert tables_with("quillfeather") == set()


def test_messages_are_told_apart_by_content_and_not_by_what_a_server_adds(server, opening):
    first, second = email("depot", "Maren Okafor"), email("depot", "Maren Lind")
    for header in ("Message-ID", "Date", "From"):
        second.replace_header(header, first[header])
    server.deliver(first, second, b"Received: by mail.example.com\nX-Spam: no\n" + bytes(first))
    poll()
    assert arrived(opening) == ["Maren Okafor", "Maren Lind"]


def test_blind_copies_of_one_message_reach_both_openings(server, opening):
    other = MailRoute.objects.create(opening=Opening.objects.create(name="Porter"), tag="porter").opening
    message = bytes(email(""))
    server.deliver(*(b"Delivered-To: jobs+%s@example.com\n" % tag + message for tag in (b"depot", b"porter")))
    poll()
    assert arrived(opening) == arrived(other) == ["Maren Okafor"]


@pytest.mark.parametrize("step", [(receiving, "_store"), (delivery, "take")], ids=["halfway", "after saving"])
def test_a_simulated_crash_neither_loses_nor_doubles_a_message(server, opening, monkeypatch, step):
    server.deliver(application_email("depot", {"a.txt": resume_text("Ana Silva"), "b.txt": b"A letter"}))
    real = getattr(*step)

    def then_die(*arguments):
        real(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(*step, then_die)
        poll()
    assert poll() == ""
    assert (arrived(opening), Batch.objects.count(), Mail.objects.count()) == (["a", "b"], 1, 1)


def test_a_full_disk_refuses_nothing_however_long_it_lasts(server, opening, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    server.deliver(email("depot"))
    monkeypatch.setattr(polling, "MAX_ATTEMPTS", 1)
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "save", full)
        assert [poll(), poll()] == ["The last check failed: No space left on device."] * 2
    assert poll() == ""
    assert (arrived(opening), Upload.objects.get().reason) == (["Maren Okafor"], "")


def test_a_message_that_always_fails_gets_a_line_and_lets_the_rest_through(server, opening, monkeypatch):
    real = delivery.unpack_email
    monkeypatch.setattr(
        delivery, "unpack_email", lambda name, data: 1 / 0 if "ana@" in name else real(name, data)
    )
    monkeypatch.setattr(polling, "MAX_ATTEMPTS", 2)
    server.deliver(email("depot", "Ana Silva"), email("depot", "Ben Cole"))
    assert [bool(poll()) for _ in range(3)] == [True, True, False]
    assert arrived(opening) == ["Email from ana@example.org", "Ben Cole"]
    assert "could not be fetched and opened" in Upload.objects.first().reason
    monkeypatch.setattr(delivery, "unpack_email", real)
    server.lose_uids()
    poll()
    assert Mail.objects.count() == 2


def test_failed_attempts_are_not_held_against_another_message(server, opening, monkeypatch):
    monkeypatch.setattr(polling, "MAX_ATTEMPTS", 1)
    server.deliver(email("depot", "Ana Silva"), email("depot", "Ben Cole"))
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "take", lambda *_: 1 / 0)
        assert poll() == "The last check failed: ZeroDivisionError."
    with server.client() as client:
        client.select_folder("INBOX")
        client.delete_messages([1])
        client.expunge()
    assert (poll(), arrived(opening), MailPoll.objects.get().attempts) == ("", ["Ben Cole"], 0)

    # Nor does a message that was taken whole get a second line when it later cannot be fetched.
    monkeypatch.setattr(polling, "MAX_ATTEMPTS", 0)
    server.lose_uids()
    assert (poll(), arrived(opening)) == ("", ["Ben Cole"])


def test_too_large_and_malformed_messages_have_their_lines(server, opening, admin, monkeypatch):
    monkeypatch.setattr(polling, "MAX_FILE_SIZE", 2**20)
    large = {"scan.pdf": bytes(2**20)}
    to = b"To: jobs+depot@example.com\n"
    nested = b"Content-Type: message/rfc822\n\n" * 1500
    server.deliver(
        application_email("depot", large), to + b"\n", to + b"From: " + b"(" * 5000 + b"\n" + nested
    )
    server.deliver(
        application_email("", large), b"From: \xff\xfe <\xff@\x01>\nSubject: =?utf-8?q?=00?=\n\n\xff", b"?"
    )
    assert poll() == ""
    delivery.assign(admin, Mail.waiting().last().pk, opening)
    lines = [line for batch in Batch.objects.order_by("pk") for line in reasons(batch).items()]
    assert [(name, reason.partition(".")[0]) for name, reason in lines] == [
        ("Email from maren@example.org", "The email is larger than 1 MB"),
        ("Email from an unknown sender", "The email has no attachment and no text"),
        ("Email from an unknown sender", "The email is damaged"),
        ("Email from maren@example.org", "The email is larger than 1 MB"),
    ]
    assert len(waiting()) == 2


def test_a_long_backlog_is_taken_in_turns_and_older_mail_is_left(server, opening, settings, monkeypatch):
    monkeypatch.setattr(polling, "TURN", 0)
    connect(settings, monkeypatch, URL=f"{server.url()}&since=2021-01-01")
    server.deliver(email("depot", "Old Mail"), at=datetime(2020, 6, 1, tzinfo=UTC))
    server.deliver(email("depot", "Ana Silva"), email("depot", "Ben Cole"))
    assert [attempt_next(MAILBOX) for _ in range(4)] == [True, True, True, False]
    assert arrived(opening) == ["Ana Silva", "Ben Cole"]


def test_a_missing_folder_is_reported_and_the_inbox_is_still_taken(server, opening):
    MailRoute.objects.update(folder='No "such"')
    server.deliver(email("depot"))
    assert poll().startswith('Folder “No "such"”: It cannot be opened.')
    assert arrived(opening) == ["Maren Okafor"]


def test_a_failing_login_shows_without_the_password_until_it_works(
    server, client, admin, settings, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    client.force_login(admin)
    addresses = [
        reverse(f"admin:{name}")
        for name in ("recruiter_heartbeat_changelist", "index", "recruiter_mail_changelist")
    ]
    connect(settings, monkeypatch, URL=server.url(password="pässwörd-quince"))
    poll()
    pages = [client.get(address).text for address in addresses]
    assert all("The login failed." in page for page in pages)
    assert "quince" not in "".join(pages) + caplog.text + repr(settings.MAILBOX)
    assert tables_with("quince") == set()
    assert not attempt_next(MAILBOX)

    connect(settings, monkeypatch, URL=server.url(starttls=True))
    assert attempt_next(MAILBOX)
    assert not any("The login failed." in client.get(address).text for address in addresses)
    assert tables_with(PASSWORD) == set()


@pytest.mark.parametrize("starttls", [False, True])
def test_a_certificate_that_is_not_trusted_gets_no_login(server, settings, monkeypatch, tmp_path, starttls):
    another, _ = make_certificate(tmp_path)
    connect(
        settings,
        monkeypatch,
        URL=server.url(starttls=starttls).replace(str(server.certificate), str(another)),
    )
    assert "certificate is not trusted" in poll()
    assert server.user not in (server.folder / "log").read_text()


def test_a_server_that_is_silent_or_gone_is_reported(server, settings, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings.MAILBOX = replace(settings.MAILBOX, port=silent.getsockname()[1])
        assert poll() == "The mail server cannot be reached: Connection refused."
        silent.listen()
        assert "was silent" in poll()


def test_the_token_file_is_read_anew_for_each_login(server, opening, settings, monkeypatch, tmp_path):
    file = tmp_path / "token"
    connect(settings, monkeypatch, URL=server.url(password=""), TOKEN_FILE=file)
    assert "token file cannot be read" in poll()
    file.write_text(f"{server.issue_token()}\n")
    assert poll() == ""
    server.tokens.clear()
    assert "may have expired" in poll()
    file.write_text(server.issue_token())
    server.deliver(email("depot"))
    assert (poll(), arrived(opening)) == ("", ["Maren Okafor"])


def test_a_providers_token_is_kept_and_renewed_when_it_is_refused_or_about_to_expire(
    server, settings, monkeypatch
):
    login = {"URL": server.url(password=""), "TOKEN_URL": f"{server.provider_url}/token"}
    connect(settings, monkeypatch, **login, TOKEN_FORM=TOKEN_FORM)
    assert (poll(), poll(), len(server.tokens)) == ("", "", 1)
    server.tokens.clear()
    server.token_lifetime = 60
    assert "may have expired" in poll()
    assert (poll(), poll(), len(server.tokens)) == ("", "", 2)
    connect(settings, monkeypatch, **login, TOKEN_FORM="client_secret=medlar")
    assert "gave no token (invalid_client)" in poll()
    assert tables_with("medlar") == set()


def test_a_check_that_no_worker_takes_up_is_reported(server):
    assert schedule.problem() == ""
    MailPoll.objects.update(due_at=datetime.now(UTC) - schedule.PATIENCE)
    assert schedule.problem() == "No worker has checked the mailbox lately."


def test_with_no_mailbox_there_is_no_worker_and_no_job(server, settings):
    assert QUEUES[MAILBOX].needs_worker()
    settings.MAILBOX = None
    schedule.start()
    assert not any([QUEUES[MAILBOX].needs_worker(), MailPoll.objects.exists(), attempt_next(MAILBOX)])


@pytest.mark.parametrize(
    "url",
    [
        "pop3://jobs%40example.com:quince@mail.example.com:110",
        "imaps://jobs:quince@mail.example.com",
        "imaps://jobs%40example.com:quince@mail.example.com:port",
        "imaps://jobs%40example.com:quince@mail.example.com?since=May",
        "imaps://jobs%40example.com:quince@mail.example.com?verify=no",
        "imaps://jobs@example.com:12/quince@mail.example.com?address=jobs@example.com",
        "imaps://jobs@example.com:quince@mail.example.com#?since=2026-01-31",
        "imaps://jobs%40example.com@mail.example.com",
    ],
)
def test_a_malformed_variable_is_named_without_its_value(monkeypatch, url):
    monkeypatch.setenv("VERBATIM_MAILBOX_URL", url)
    with pytest.raises(ImproperlyConfigured, match="VERBATIM_MAILBOX_URL") as raised:
        configured()
    assert "quince" not in str(raised.value)
