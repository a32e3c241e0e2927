import pytest

from recruiter.accounts import mail
from tests.support.mail_server import connected


def send(address="milo@example.org", subject="Hello"):
    mail.send(address, subject, "sharing/digest.txt", {})


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_it_goes_over_tls_and_a_subject_stays_one_header(settings, monkeypatch, tmp_path, scheme):
    with connected(settings, monkeypatch, tmp_path, scheme) as server:
        send(subject="Köchin\r\nBcc: otto@example.org")
    (email,) = server.take()
    assert (email["Subject"], email["Bcc"]) == ("Köchin Bcc: otto@example.org", None)


def test_each_failure_names_its_cause_and_no_address(mail_server, settings, monkeypatch):
    def cause():
        with pytest.raises(mail.NotSent) as raised:
            send()
        assert "milo" not in str(raised.value)
        return str(raised.value)

    mail_server.is_busy = True
    assert "refused the email" in cause()
    mail_server.unknown.add("milo@example.org")
    assert "refused the address" in cause()
    settings.EMAIL_HOST_PASSWORD = "wrong"
    assert "refused the login" in cause()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate is not trusted" in cause()
    settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = False, True
    assert "did not answer in TLS" in cause()
    assert mail_server.take() == []
