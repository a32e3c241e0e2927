from django.db import connection
from django.test.utils import CaptureQueriesContext

from recruiter.accounts import teams
from recruiter.applicants import replies, triage
from recruiter.intake import set_aside
from recruiter.models import ManagerAnswer, Stage
from tests.support.applicants import page, texts
from tests.support.steps import send


def applicants(opening, count):
    files = {f"{number}.txt": f"{opening} {number}".encode() for number in range(count)}
    return [each.application for each in send(opening, files).uploads.all()]


def home(client, user):
    client.force_login(user)
    return {
        texts(row, "a.strong")[0]: texts(row, ".count, a.stage, a.waiting")
        for row in page(client, "/").cssselect("tbody tr")
    }


def test_each_user_gets_the_counts_of_what_they_may_see(client, opening, recruiter, manager, outsider, admin):
    shared, private, _, invoice = applicants(opening, 4)
    set_aside.put_aside(recruiter, invoice.uploads.get())
    triage.set_stage(recruiter, opening.applications.filter(pk=shared.pk), Stage.SHORTLISTED)
    triage.mark_seen(recruiter, shared)
    teams.share(recruiter, [shared], teams.managers(opening))
    replies.answer(manager, shared, ManagerAnswer.INTERVIEW, "")
    shared.notes.create(text="For recruiters", written_by=admin)
    private.notes.create(text="Not shared yet", for_managers=True, written_by=recruiter)

    own = ["3 applicants", "New 2", "Shortlisted 1", "2 unseen", "2 replies"]
    assert home(client, recruiter) == {"Depot manager": own}
    links = page(client, "/").cssselect("a.stage, a.waiting")
    assert [len(page(client, each.get("href")).cssselect("a.name")) for each in links] == [2, 1, 2, 1]
    assert home(client, manager) == {"Depot manager": ["1 applicant", "Shortlisted 1", "1 unseen"]}
    assert home(client, outsider) == {"Night porter": ["0 applicants"]}

    replies.mark_read(recruiter, shared.notes.values_list("pk", flat=True))
    assert home(client, recruiter) == {"Depot manager": own[:-1]}


def test_more_openings_take_no_more_queries(client, opening, recruiter, manager):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get("/")
        return len(made)

    client.force_login(recruiter)
    applicants(opening, 1)
    few = queries()
    for number in range(4):
        for application in applicants(teams.create_opening(recruiter, f"Driver {number}"), 2):
            application.notes.create(text="Call", written_by=manager)
    assert queries() == few
