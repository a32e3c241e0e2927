"""Two recruiters, a hiring manager and an admin act in a random order, through the pages' requests."""

import lxml.html
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from recruiter.accounts import permissions, teams
from recruiter.applicants.merging import files_of
from recruiter.models import Application, Fact, Note, Person, Resume, Role, Stage, StageChange
from tests.support.built_facts import Said, applicant, read_again
from tests.support.snapshots import applicants_now
from tests.support.steps import HTMX, send

NAMES = ["Ines Lind", "Tomas Berg", "Cai Ito", "Dara Quinn"]
TEXT = "{}\nHead Chef, Tern Hotels\nLine Cook\nPastry"
# The second job lies inside the first, and shares its employer.
ENTRIES = {"job-1": ("Head Chef", "Pastry"), "job-2": ("Line Cook", "Line Cook")}

pick = st.integers(0, 11)
staff = st.sampled_from(["rosa", "otto", "ada"])
coins = st.lists(st.integers(0, 2), min_size=4, max_size=4)


def facts_of(name):
    return [
        Said("name", name),
        Said("job.title", "Head Chef", "job-1"),
        Said("job.employer", "Tern Hotels", "job-1"),
        Said("job.title", "Line Cook", "job-2", flag="one-reading"),
        Said("job.employer", "Tern Hotels", "job-2", flag="one-reading"),
        Said("skill", "Pastry"),
    ]


def one_of(rows, index):
    rows = list(rows.order_by("pk"))
    return rows[index % len(rows)] if rows else None


def facts_now():
    return {pk: rest for pk, *rest in Fact.objects.values_list("pk", "entry", "value", "state", "reported")}


def answers_to(response, coins):
    """A choice for each question on the page."""
    choices = {}
    for radio in lxml.html.fromstring(response.text).cssselect("[type=radio]"):
        choices.setdefault(radio.name, []).append(radio.get("value"))
    return {name: each[coins[at % 4] % len(each)] for at, (name, each) in enumerate(choices.items())}


class Team(RuleBasedStateMachine):
    clients = None  # by username

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.users = {user.username: user for user in User.objects.all()}
        self.membership = self.users["milo"].memberships.get()
        self.given = set()  # the resumes that somebody chose to show the manager

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def post(self, who, address, form=None, headers=HTMX):
        response = self.clients[who].post(address, form, headers=headers)
        assert response.status_code < 500
        return response

    @initialize(order=st.permutations(["rosa", "otto", "ada"]), stages=st.permutations(Stage.values[1:]))
    def begin_in_the_middle_of_the_week(self, order, stages):
        """Stages differ, and one is overtaken by a colleague's. By chance alone that is rare."""
        for who, which, stage in zip([*order, *order[::-1]], [0, 1, 2, 3, 0, 3], stages, strict=True):
            self.set_stage(who, which, stage)

    @rule(who=staff, which=pick, stage=st.sampled_from(Stage.values))
    def set_stage(self, who, which, stage):
        application = one_of(permissions.applications(self.users[who]), which)
        if application:
            self.post(who, "/stage/", {"application": application.pk, "stage": stage})
            assert Application.objects.get(pk=application.pk).stage == stage

    @rule(who=staff)
    def undo(self, who):
        before = dict(Application.objects.values_list("pk", "stage"))
        known = list(StageChange.objects.values_list("pk", flat=True))
        self.post(who, "/stage/undo/")
        for reversal in StageChange.objects.exclude(pk__in=known):
            undone = reversal.undoes
            assert (undone.changed_by.username, undone.after) == (who, before[reversal.application_id])
            before[reversal.application_id] = undone.before
        assert dict(Application.objects.values_list("pk", "stage")) == before

    @rule(who=staff | st.just("milo"), which=pick, for_managers=st.booleans())
    def write_note(self, who, which, for_managers):
        application, count = one_of(Application.objects.all(), which), Note.objects.count()
        may = application in permissions.applications(self.users[who])
        self.post(
            who, f"/applications/{application.pk}/notes/", {"text": "Rang", "for_managers": for_managers}
        )
        assert Note.objects.count() == count + may

    @rule(who=staff, which=pick, action=st.sampled_from(["share", "share", "unshare"]))
    def share(self, who, which, action):
        application = one_of(self.membership.opening.applications.all(), which)
        if application and self.post(who, f"/{action}/", {"application": application.pk}).status_code == 200:
            files = set(files_of(application))
            self.given = self.given | files if action == "share" else self.given - files

    @precondition(lambda self: Person.objects.count() > 1)
    @rule(
        who=staff,
        which=pick,
        other=pick,
        coins=coins,
        then=st.sampled_from(["stay", "stay", "undo", "take out"]),
    )
    def merge(self, who, which, other, coins, then):
        first = one_of(Application.objects.all(), which)
        second = one_of(Person.objects.exclude(pk=first.person_id), other)
        before, given, leaving = applicants_now(), set(self.given), list(second.resumes.all())
        address = f"/openings/{first.opening_id}/merge/"
        form = {"decision": "same", "person": [first.person_id, second.pk]}
        if (asked := self.post(who, address, form)).status_code == 409:
            form |= answers_to(asked, coins)
            self.post(who, address, form)
        if Person.objects.count() == len(before["Person"]):
            assert applicants_now() == before
            return
        person = Resume.objects.get(pk=leaving[0].pk).person
        if form.get(f"share-{self.membership.pk}") == "yes":
            self.given |= set(files_of(person.applications.get(opening=self.membership.opening)))
        if then == "stay":
            return
        if then == "take out" and len(leaving) == 1:
            self.post("ada", f"/uploads/{leaving[0].uploads.first().pk}/separate/")
        else:
            undo = f"/applications/{person.applications.first().pk}/undo-merge/"
            self.post("ada", undo, {"merge": person.merges.first().pk})
        assert applicants_now() == before
        self.given = given

    @rule(who=staff, which=pick, coins=coins)
    def separate(self, who, which, coins):
        notes = Note.objects.count()
        address = f"/uploads/{one_of(Resume.objects.all(), which).uploads.first().pk}/separate/"
        if (asked := self.post(who, address)).status_code == 409:
            self.post(who, address, answers_to(asked, coins))
        assert Note.objects.count() >= notes

    @rule(which=st.integers(0, 23), action=st.sampled_from(["accept", "reject", "report"]))
    def decide(self, which, action):
        fact, expected = one_of(Fact.objects.all(), which), facts_now()
        if action == "report":
            self.post("ada", f"/facts/{fact.pk}/report/", {"version": fact.version})
        else:
            form = {"accept": 0} if action == "accept" else {"action": "reject"}
            self.post("ada", f"/admin/recruiter/fact/{fact.pk}/", form | {"version": fact.version}, {})
        state = {"accept": "confirmed", "reject": "rejected"}.get(action, fact.state)
        expected[fact.pk] = [fact.entry, fact.value, state, action == "report"]
        assert facts_now() == expected

    @rule(which=pick)
    def extract_again(self, which):
        resume, before = one_of(Resume.objects.all(), which), (facts_now(), applicants_now())
        read_again(resume, facts_of(resume.extraction.text.partition("\n")[0]), ENTRIES)
        assert (facts_now(), applicants_now()) == before

    @precondition(lambda self: Person.objects.count() > 2)
    @rule(who=staff, which=pick)
    def erase(self, who, which):
        application = one_of(Application.objects.all(), which)
        may = permissions.recruits_all_of(self.users[who], [application.person_id])
        others = Note.objects.exclude(application__person=application.person_id).order_by("pk")
        form, notes = {"resume": files_of(application.person), "sure": "on"}, list(others.values())
        self.post(who, f"/applications/{application.pk}/personal-data/", form, {})
        assert Person.objects.filter(pk=application.person_id).exists() != may
        assert list(others.values()) == notes

    @invariant()
    def nobody_sees_an_applicant_who_was_not_given_to_them(self):
        assert set(permissions.resumes(self.users["milo"]).values_list("pk", flat=True)) <= self.given
        for name in ("rosa", "otto"):
            own = self.users[name].memberships.values("opening")
            assert not permissions.uploads(self.users[name]).exclude(batch__opening__in=own).exists()


def test_what_each_person_does_is_what_happens(opening, recruiter, manager, outsider, admin):
    """Rosa recruits for one opening, and Otto for that and another, to which two of the four also applied."""
    nights = outsider.memberships.get().opening
    teams.set_role(opening, outsider, Role.RECRUITER)
    for name in NAMES:
        applicant(opening, TEXT.format(name), facts_of(name), ENTRIES, f"{name}.txt")
    send(nights, {f"{name}.txt": TEXT.format(name).encode() for name in NAMES[2:]})
    Team.clients = {user.username: Client() for user in User.objects.all()}
    for user in User.objects.all():
        Team.clients[user.username].force_login(user)
    quick = settings(
        max_examples=8,
        stateful_step_count=30,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(13)(Team), settings=quick)
