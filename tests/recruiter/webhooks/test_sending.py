"""Deliveries, to receivers that behave well and badly."""

import socket
import ssl
import threading
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now
from standardwebhooks import WebhookVerificationError

from recruiter import tasks
from recruiter.models import Delivery, Wakeup, Webhook
from recruiter.models.connections.webhooks import new_secret
from recruiter.queues import WEBHOOKS
from recruiter.webhooks import deliveries, sending
from tests.support.certificates import make_certificate
from tests.support.installation import wait_until
from tests.support.receiver import Receiver, answers, deliver


def queue(webhook, number=1):
    return webhook.deliveries.create(event="stage.set", data={"application_id": number})


def attempt(delivery):
    """Without waiting for it to fall due."""
    Delivery.objects.filter(pk=delivery.pk).update(due_at=Now())
    deliver()
    return Delivery.objects.get(pk=delivery.pk)


def wait_of(delivery):
    return round((delivery.due_at - delivery.tried_at).total_seconds())


def test_a_failure_is_retried_ever_later_under_one_id_and_then_given_up(receiver):
    receiver.script, delivery = answers(500), queue(receiver.webhook)
    tried = [attempt(delivery) for _ in range(10)]
    assert [wait_of(each) for each in tried[:-1]] == [5, 60, 300, 1800, 7200, 18000, 36000, 86400, 86400]
    assert (tried[-1].state, tried[-1].problem) == ("failed", "The receiver answered 500.")
    attempt(delivery)
    assert receiver.heard("stage.set") == [{"application_id": 1}] * 10
    assert len({(body, headers["webhook-id"]) for body, headers in receiver.requests}) == 1

    receiver.secret = new_secret()
    with pytest.raises(WebhookVerificationError):
        receiver.heard("stage.set")


def test_a_receiver_may_ask_for_a_wait_or_say_that_it_is_gone(receiver):
    delivery = queue(receiver.webhook)
    for asked, wait in [("120", 120), ("9" * 30, 86400), ("soon", 300)]:
        receiver.script = answers(429, Retry_After=asked)
        assert wait_of(attempt(delivery)) == wait
    receiver.script = answers(410)
    assert "paused" in attempt(delivery).problem
    receiver.script = answers(200)
    assert (attempt(delivery).state, len(receiver.requests)) == ("waiting", 4)
    Webhook.objects.update(paused=False)
    assert (attempt(delivery).state, attempt(delivery).problem) == ("delivered", "")


def test_no_redirect_is_followed(receiver):
    with Receiver() as elsewhere:
        for status in (302, 307):
            receiver.script = answers(status, Location=elsewhere.url)
            assert f"{status}. Redirects are not followed" in attempt(queue(receiver.webhook)).problem
    assert elsewhere.requests == []


def test_a_certificate_is_checked_and_a_refusal_is_named(db, tmp_path, monkeypatch, request):
    certificate, key = make_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    request.addfinalizer(sending._tls.cache_clear)
    with Receiver(tls) as receiver:
        delivery = queue(receiver.subscribe().webhook)
        assert "certificate is not trusted" in attempt(delivery).problem
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        sending._tls.cache_clear()
        assert attempt(delivery).state == "delivered"
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        Webhook.objects.update(address=f"http://127.0.0.1:{down.getsockname()[1]}/")
        assert attempt(queue(receiver.webhook)).problem == "The connection was refused."


def test_an_answer_that_trickles_is_cut_off(receiver, monkeypatch):
    def trickle(request):
        with suppress(OSError):
            request.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
            while not receiver.closing.wait(0.02):
                request.wfile.write(b"z")

    monkeypatch.setattr(sending, "TIME_LIMIT", 0.3)
    receiver.script = trickle
    assert attempt(queue(receiver.webhook)).problem == "No answer within 0.3 seconds."


def test_a_slow_receiver_holds_one_thread_and_no_other_webhook(transactional_db):
    def work():
        tasks.work(WEBHOOKS)
        connection.close()

    with Receiver() as slow, Receiver() as quick:
        slow.script = lambda request: slow.closing.wait()
        for receiver in (slow.subscribe(), quick.subscribe()):
            for number in range(3):
                queue(receiver.webhook, number)
        tasks.wake(WEBHOOKS)
        assert Wakeup.objects.filter(queue=WEBHOOKS).count() == 2
        thread = threading.Thread(target=work)
        thread.start()
        wait_until(lambda: slow.requests)
        deliver()
        assert quick.heard("stage.set") == [{"application_id": number} for number in range(3)]
        assert (len(slow.requests), slow.webhook.deliveries.filter(leased=True).count()) == (1, 1)
        Webhook.objects.update(paused=True)
    thread.join()


def test_a_delivery_outlives_the_worker_that_had_it(receiver):
    delivery = queue(receiver.webhook)
    assert deliveries.claim() == delivery
    deliver()
    assert receiver.requests == []
    assert (attempt(delivery).state, len(receiver.requests)) == ("delivered", 1)


def test_the_log_is_kept_for_30_days_and_what_waits_for_good(receiver):
    for state, days in [("delivered", 31), ("failed", 31), ("delivered", 29), ("waiting", 31)]:
        receiver.webhook.deliveries.create(state=state, due_at=Now() - timedelta(days=days))
    deliveries.prune()
    assert [each.state for each in Delivery.objects.all()] == ["delivered", "waiting"]


def test_after_a_restore_nothing_old_is_sent_unasked(receiver, admin):
    queue(receiver.webhook, 1)
    assert deliveries.hold_after_restore() == 1
    queue(receiver.webhook, 2)
    deliver()
    assert receiver.requests == []
    Webhook.objects.update(paused=False)
    deliver()
    deliveries.send_again(admin, Delivery.objects.filter(state="failed"))
    deliver()
    assert receiver.heard("stage.set") == [{"application_id": 2}, {"application_id": 1}]
