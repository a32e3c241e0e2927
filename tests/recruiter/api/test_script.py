from recruiter.accounts import tokens
from recruiter.applicants import replies, triage
from recruiter.models import Column, ManagerAnswer, Person, Stage
from tests.support import api_script
from tests.support.applicants import apply


def test_the_documented_script_pulls_the_shortlist(live_server, opening, recruiter, manager):
    assert len(api_script.script().splitlines()) < 30
    opening.columns.create(kind=Column.Kind.SKILL, text="Budgeting")
    replies.answer(manager, apply(opening, "Ana Silva"), ManagerAnswer.INTERVIEW, "")
    for number in range(50):  # more than a page
        opening.applications.create(person=Person.objects.create(name=f"=Applicant {number}"))
    triage.set_stage(recruiter, opening.applications.all(), Stage.SHORTLISTED)
    opening.applications.create(person=Person.objects.create(name="Ben Cole"))
    token = tokens.make(recruiter, read_only=True)

    first, *others = api_script.shortlist(live_server.url, token, opening.name)
    assert list(first.items()) == [
        ("Name", "Ana Silva"),
        ("Email", "ana.silva@example.org"),
        ("Answers", "milo: interview"),
        ("Budgeting", "found"),
    ]
    assert [each["Name"] for each in others] == [f"'=Applicant {number}" for number in range(50)]
    assert api_script.run(live_server.url, token, "Cook").stderr == "You have no opening called Cook.\n"
