import pytest

from recruiter.models import Delivery, Event, Webhook
from recruiter.queues import QUEUES, WEBHOOKS
from tests.support.applicants import page, texts
from tests.support.receiver import EVENTS, Receiver, answers, deliver
from tests.support.traces import tables_with

HOOKS, LOG = "/admin/recruiter/webhook/", "/admin/recruiter/delivery/"


@pytest.fixture
def receiver(client, admin):
    client.force_login(admin)
    with Receiver() as running:
        yield running


def test_an_admin_adds_tests_rekeys_and_deletes_a_webhook(client, receiver):
    assert not QUEUES[WEBHOOKS].needs_worker()
    address = client.post(f"{HOOKS}add/", {"address": f"{receiver.url}?key=sesame", "events": EVENTS})[
        "Location"
    ]
    assert QUEUES[WEBHOOKS].needs_worker()
    secrets = set()
    for _ in range(2):
        receiver.requests.clear()
        (receiver.secret,) = texts(page(client, address), "#secret")
        secrets.add(receiver.secret)
        log = client.post(address.replace("change", "act"), {"do": "test"})["Location"]
        deliver()
        assert receiver.heard("webhook.test") == [{}]
        client.post(address.replace("change", "act"), {"do": "secret"})
    assert len(secrets) == 2
    assert texts(page(client, log), ".field-outcome") == ["Delivered."] * 2
    assert texts(page(client, HOOKS), ".field-log_link") == ["0 waiting, 2 delivered, 0 failed"]
    assert tables_with("sesame") == {"recruiter_webhook"}

    assert "Deliveries: 2" in client.get(address.replace("change", "delete")).text
    client.post(address.replace("change", "delete"), {"post": "yes"})
    assert Webhook.objects.count() == Delivery.objects.count() == 0
    assert Event.objects.filter(action="setting.webhook").count() == 4


def test_trouble_shows_on_the_home_page_until_it_is_sent_again(client, receiver):
    delivery = receiver.subscribe().webhook.deliveries.create(event="stage.set", attempts=9)
    receiver.script = answers(503)
    deliver()
    assert "1 event did not reach a webhook" in client.get("/admin/").text
    assert texts(page(client, LOG, state__exact="failed"), ".field-outcome") == [
        "Failed. The receiver answered 503."
    ]

    form, address = {"address": receiver.url, "events": EVENTS}, f"{HOOKS}{receiver.webhook.pk}/change/"
    client.post(address, form | {"paused": "on"})
    client.post(LOG, {"action": "send_again", "_selected_action": delivery.pk})
    assert "a webhook that is paused" in client.get("/admin/").text
    client.post(address, form)
    receiver.script = answers(200)
    deliver()
    assert (Delivery.objects.get().state, len(receiver.requests)) == ("delivered", 2)
    assert not any("webhook" in each for each in texts(page(client, "/admin/"), ".concern"))


def test_a_bad_address_a_double_and_an_eleventh_are_refused(client, receiver):
    def add(address, events=EVENTS):
        return client.post(f"{HOOKS}add/", {"address": address, "events": events}, follow=True).text

    for address in ("ats/hook", "ftp://ats/", "http://", "http://ats:99999/", "http://a b/", "http://[::1/"):
        assert "Give an http or https address" in add(address)
    assert "at least one event" in add(receiver.url, [])
    add(receiver.url)
    assert "with this address already" in add(receiver.url)
    Webhook.objects.bulk_create(Webhook(address=f"{receiver.url}/{number}", events=[]) for number in range(9))
    assert "10 webhooks are the most" in add(f"{receiver.url}/more")
    assert Webhook.objects.count() == 10


def test_a_recruiter_can_neither_see_nor_set_one(client, receiver, recruiter):
    own = f"{HOOKS}{receiver.subscribe().webhook.pk}/"
    client.force_login(recruiter)
    form = {"address": f"{receiver.url}/theirs", "events": EVENTS, "do": "secret", "post": "yes"}
    for address in (HOOKS, LOG, f"{HOOKS}add/", f"{own}change/", f"{own}act/", f"{own}delete/"):
        assert "login/" in client.get(address)["Location"]
        assert "login/" in client.post(address, form)["Location"]
    assert list(Webhook.objects.values_list("address", "secret")) == [(receiver.url, receiver.secret)]
