from datetime import timedelta

from django.db.models import F
from django.test import Client

from recruiter.intake.apply_link import limits
from recruiter.models import Application, FormPost
from tests.support.apply_link import send_form
from tests.support.traces import sweep_until_idle, tables_with

PROXY = "10.0.0.2"
# They are only ever written into headers. The ranges for documentation would count as private.
HOME, CAFE = "93.184.216.34", "93.184.216.99"


def visitor(link):
    browser = Client()
    browser.get(link)
    return browser


def statuses(link, *senders):
    """Each sender is a new browser, behind a proxy that forwards these addresses."""
    return [
        send_form(link, browser=visitor(link), REMOTE_ADDR=PROXY, HTTP_X_FORWARDED_FOR=each).status_code
        for each in senders
    ]


def test_a_browser_is_told_when_to_come_back_and_others_still_apply(link):
    browser = visitor(link)
    assert {send_form(link, browser=browser).status_code for _ in range(limits.MOST_A_BROWSER)} == {200}
    FormPost.objects.update(at=F("at") - timedelta(minutes=45))

    refused = send_form(link, "Tomas Nair", browser=browser)
    assert (refused.status_code, 890 < int(refused["Retry-After"]) <= 900) == (429, True)
    assert "10 times in an hour. Try again in 15 minutes." in refused.text
    assert ('value="Tomas Nair"' in refused.text, Application.objects.count()) == (True, 1)
    assert send_form(link, "Ana Silva", browser=visitor(link)).status_code == 200

    FormPost.objects.update(at=F("at") - timedelta(minutes=15))
    assert send_form(link, "Tomas Nair", browser=browser).status_code == 200
    sweep_until_idle()
    assert FormPost.objects.count() == 2


def test_behind_a_proxy_one_network_cannot_use_up_the_link(link, monkeypatch):
    monkeypatch.setattr(limits, "MOST_A_NETWORK", 2)
    assert statuses(link, HOME, f"{HOME}, 192.168.1.1", HOME, CAFE) == [200, 200, 429, 200]
    # What stands before the address that the proxy added is the sender's own claim.
    assert statuses(link, f"{CAFE}, {HOME}", f"::ffff:{HOME}") == [429, 429]
    assert statuses(link, "2a00:1:2:3::1", "2a00:1:2:3::2", "2a00:1:2:3::3") == [200, 200, 429]
    direct = send_form(link, REMOTE_ADDR=HOME, HTTP_X_FORWARDED_FOR=CAFE)
    assert "2 times in an hour from your network" in direct.text
    assert tables_with(HOME) == set()


def test_a_proxy_that_forwards_no_address_leaves_the_links_own_limit(
    client, link, opening, recruiter, monkeypatch
):
    for name, most in {"MOST_A_NETWORK": 1, "MOST_WITHOUT_COOKIES": 1, "MOST_A_LINK": 4}.items():
        monkeypatch.setattr(limits, name, most)
    assert send_form(link).status_code == 200
    assert "browsers that block cookies" in send_form(link).text
    assert statuses(link, "", "unknown", "", HOME) == [200, 200, 200, 429]

    client.force_login(recruiter)
    settings = f"/openings/{opening.pk}/settings/"
    assert "which is its limit" in client.get(settings).text
    assert "which is its limit" not in client.post(settings, {"change": "link-replace"}, follow=True).text
