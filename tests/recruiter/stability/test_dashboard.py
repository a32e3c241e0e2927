from datetime import timedelta

import pytest
from django.db.models import F

from recruiter.models import Application, Fact, SpotCheck, Summary
from recruiter.review import decisions
from recruiter.review.queue import Queue
from recruiter.stability.dashboard import dashboard
from tests.support.model_server import says
from tests.support.scripted_model import answer_to, resume_text
from tests.support.steps import send, work_off

PAGE = "/admin/stability/summary/"


def read(opening, numbers):
    # No heading names the prize, so only a model finds it, and it is flagged.
    prize = "INTERESTS\nGolden Ledger\n"
    send(opening, {f"{number}.txt": f"{resume_text(number)}\n{prize}".encode() for number in numbers})
    work_off()


def counts(rate):
    return rate.count, rate.of


@pytest.fixture
def connected(model):
    model.script = lambda request: says(**answer_to(request.resume), awards=["Golden Ledger", "Nobel Prize"])


def test_an_empty_installation_shows_no_figure(client, admin):
    assert "%" not in client.get(PAGE).text.partition('class="stability"')[2]


def test_flags_discards_and_costs_are_counted_by_kind_model_and_week(
    client, admin, opening, connected, settings
):
    read(opening, [0, 1])
    Summary.objects.update(created_at=F("created_at") - timedelta(weeks=1))
    settings.ENDPOINT = None
    read(opening, [2])

    figures = dashboard()
    assert counts(figures.flagged) == (2, Fact.objects.count())
    assert (figures.by_kind[0].label, *counts(figures.by_kind[0])) == ("award", 2, 2)
    assert [(rate.label, rate.count) for rate in figures.by_model] == [("", 0), ("scripted", 2)]
    assert [rate.count for rate in figures.by_week] == [2, 0]
    assert [(rate.label, rate.count) for rate in figures.discards] == [("not-found", 6)]
    assert [(cost["mean_prompt"], cost["mean_reply"]) for cost in figures.costs] == [(None, None), (900, 150)]
    assert "Not in the resume" in client.get(PAGE).text


def test_a_flag_is_overturned_when_its_fact_is_accepted_as_it_stood(admin, opening, connected):
    read(opening, [0, 1, 2])
    first, second, third = Fact.objects.filter(state="unstable")
    unflagged = Fact.objects.filter(state="verified").first()
    for fact in (first, unflagged):
        decisions.accept(admin, fact, fact.version)
    decisions.reject(admin, second, second.version)
    decisions.undo(admin, decisions.accept(admin, third, third.version))
    assert counts(dashboard().overturned) == (1, 2)
    assert dashboard().flagged.count == 3


def test_spot_checks_give_the_installation_its_own_error_rate(client, admin, opening, settings):
    settings.SPOT_CHECK_EVERY = 2
    read(opening, range(7))
    right, wrong, waiting = (check.fact for check in SpotCheck.objects.all())
    assert len({fact.resume_id for fact in (right, wrong, waiting)}) == 3
    decisions.accept(admin, right, right.version)
    decisions.reject(admin, wrong, wrong.version)
    assert (counts(dashboard().wrong), dashboard().waiting) == ((1, 2), 1)
    assert "The 95% interval is 9.5% to 90.5%" in client.get(PAGE).text


def test_a_spot_check_waits_in_the_review_queue(client, admin, opening, settings):
    settings.SPOT_CHECK_EVERY = 1
    read(opening, [0])
    fact = SpotCheck.objects.get().fact
    assert list(Queue(Application.objects.all()).facts) == [fact]
    assert "A spot check" in client.get("/admin/recruiter/fact/", follow=True).text
    decisions.accept(admin, fact, fact.version)
    assert not Queue(Application.objects.all()).facts
