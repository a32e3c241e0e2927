"""A program that asks only for what changed has the same copy as one that fetches everything again."""

from django.db import connection
from django.db.models import Count

from recruiter.accounts import teams
from recruiter.applicants import masking, replies, separating, triage
from recruiter.grid import overrides
from recruiter.intake import set_aside
from recruiter.models import Application, Change, Column, ManagerAnswer, Role, Stage
from recruiter.privacy import erasing
from tests.support.api import Caller, ids
from tests.support.applicants import resume_text
from tests.support.steps import merge, send, work_off


class Copy:
    def __init__(self, caller, path, **query):
        self.caller, self.path, self.query = caller, path, query
        self.items, self.bookmark = {}, ""
        self.update()

    def update(self):
        page = self.caller.get(self.path, **self.query, limit=2, changed_since=self.bookmark)
        self.changed, self.removed = page["items"], page["removed"]
        while page["next"]:
            page = self.caller.get(page["next"])
            self.changed += page["items"]
            self.removed += page["removed"]
        self.bookmark = page["bookmark"]
        self.items |= {each["id"]: each for each in self.changed}
        for each in self.removed:
            self.items.pop(each["id"], None)
        return self

    def check(self):
        whole = self.caller.get(self.path, **self.query)["items"]
        assert self.update().items == {each["id"]: each for each in whole}, self.path


def test_a_copy_follows_every_kind_of_change(transactional_db, api, opening, recruiter, manager):
    names = ("Ana Silva", "Ben Cole", "Cleo Marsh")
    batch = send(opening, {f"{name}.txt": resume_text(name) for name in names})
    ana, ben, cleo = opening.applications.order_by("pk")
    listed, theirs, managers = (
        f"/openings/{opening.pk}/applications",
        Caller(manager),
        teams.managers(opening),
    )
    teams.share(recruiter, [ana], managers)
    everyone, shared, offers = Copy(api, listed), Copy(theirs, listed), Copy(api, listed, stage="offer")
    ledger, batches = Copy(api, f"/batches/{batch.pk}/ledger"), Copy(api, f"/openings/{opening.pk}/uploads")
    notes, their_notes = (Copy(each, f"/applications/{ana.pk}/notes") for each in (api, theirs))
    openings = Copy(theirs, "/openings")

    def concerns(applications, *others):
        everyone.check()
        assert ids(everyone.changed) == [each.pk for each in applications]
        for each in others:
            each.check()
            assert each.changed or each.removed, each.path

    def move(application, stage):
        triage.set_stage(recruiter, Application.objects.filter(pk=application.pk), stage)

    concerns([])
    work_off()
    concerns([ana, ben, cleo], shared, ledger, batches)
    column = opening.columns.create(kind=Column.Kind.SKILL, text="Budgeting")
    concerns([ana, ben, cleo], shared, openings)
    overrides.decide(recruiter, ben, column, stated=False)
    concerns([ben])
    move(ben, Stage.OFFER)
    concerns([ben], offers)
    move(ben, Stage.HIRED)
    concerns([ben], offers)
    assert offers.removed == [{"id": ben.pk, "reason": "unlisted", "merged_into": None}]

    note = ana.notes.create(text="Ana Silva asks for 50k", written_by=recruiter)
    concerns([ana], notes)
    for copy in (shared, their_notes):  # none of which is a manager's business
        assert (copy.update().changed, copy.removed) == ([], [])
    replies.answer(manager, ana, ManagerAnswer.INTERVIEW, "")
    note.delete()
    concerns([ana], shared, notes, their_notes)
    teams.share(recruiter, [cleo], managers)
    teams.unshare([ana], managers)
    concerns([ana, cleo], shared)
    teams.choose_columns(managers.get(), [])
    concerns([], shared, openings)
    manager.first_name = "Milo"
    manager.save()
    concerns([ana, ben, cleo], notes)
    masking.switch(recruiter, opening, Stage.HIRED)
    concerns([ana, ben, cleo], shared, ledger)
    masking.reveal(recruiter, Application.objects.filter(pk=ana.pk))
    concerns([ana], ledger)
    masking.switch(recruiter, opening, "")
    concerns([ana, ben, cleo])

    bens_file = ben.uploads.get().resume_id
    merge(recruiter, ana.person_id, ben.person_id)
    concerns([ana], ledger)
    assert everyone.removed == [{"id": ben.pk, "reason": "merged", "merged_into": ana.pk}]
    separating.separate(recruiter, [bens_file])
    concerns([ana, ben], ledger)
    erasing.erase(recruiter, [cleo.person_id])
    concerns([], shared, ledger, batches)
    assert everyone.removed == shared.removed == [{"id": cleo.pk, "reason": "erased", "merged_into": None}]
    set_aside.put_aside(recruiter, ana.uploads.get())
    concerns([], ledger)
    assert ids(everyone.removed) == [ana.pk]

    # A transaction that writes before a bookmark is made, and ends after one that began later.
    with connection.get_new_connection(connection.get_connection_params()) as slow:
        slow.execute("UPDATE recruiter_application SET stage = 'declined' WHERE id = %s", [ben.pk])
        move(ana, Stage.ON_HOLD)
        concerns([ana])
    concerns([ben])
    concerns([])
    assert not Change.objects.values("kind", "key", "within").annotate(n=Count("pk")).filter(n__gt=1)

    teams.set_role(opening, manager, Role.RECRUITER)
    assert theirs.refusal("GET", listed, {"changed_since": shared.bookmark}).startswith("410 start-over")
    teams.remove(opening, manager)
    assert openings.update().removed == [{"id": opening.pk}]


def test_a_restored_database_takes_no_earlier_bookmark_and_repeats_no_old_change(api, opening):
    bookmark = api.get("/openings")["bookmark"]
    with connection.cursor() as cursor:  # a restore makes the table anew
        cursor.execute("ALTER TABLE recruiter_change RENAME TO earlier")
        cursor.execute("CREATE TABLE recruiter_change (LIKE earlier)")
    assert api.refusal("GET", "/openings", {"changed_since": bookmark}).startswith("410 start-over")
    Change.objects.create(pk=1, kind=Change.Kind.OPENING, key=opening.pk, within=0, transaction=2**60)
    assert api.get("/openings", changed_since=api.get("/openings")["bookmark"])["items"] == []
