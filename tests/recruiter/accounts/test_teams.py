import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from recruiter.accounts import permissions, teams
from recruiter.intake import receiving
from recruiter.models import Opening, Role, Share
from tests.support.files import resume_pdf
from tests.support.steps import HTMX, apply, merge


def test_whoever_creates_an_opening_recruits_for_it_alone(client, recruiter, outsider):
    client.force_login(recruiter)
    address = client.post("/", {"name": "Planner"}).url
    assert permissions.can_recruit(recruiter, Opening.objects.get(name="Planner"))
    client.force_login(outsider)
    assert client.get(address).status_code == 404


def test_a_manager_sees_an_applicant_from_sharing_until_unsharing(client, recruiter, manager, opening):
    shared, _ = apply(opening, "Maren Okafor"), apply(opening, "Tomas Lind")
    client.force_login(recruiter)
    assert (
        "Shared Maren Okafor with milo"
        in client.post("/share/", {"application": shared.pk}, headers=HTMX).text
    )
    client.post("/share/", {"application": shared.pk, "manager": manager.pk})
    assert list(permissions.applications(manager)) == [shared]
    client.post("/unshare/", {"application": shared.pk, "manager": manager.pk})
    assert not permissions.applications(manager)


def test_sharing_needs_one_of_the_openings_own_managers(client, recruiter, outsider, opening):
    client.force_login(recruiter)
    application = apply(opening, "Maren Okafor")

    def share(**more):
        return client.post("/share/", {"application": application.pk, **more}, headers=HTMX).text

    assert "no hiring manager yet" in share()
    for name in ("milo", "mina"):
        teams.set_role(opening, User.objects.create(username=name), Role.MANAGER)
    assert "Choose among" in share()
    assert "Choose among" in share(manager=outsider.pk)
    assert not Share.objects.exists()


def test_whoever_leaves_the_team_and_returns_starts_with_nothing(client, recruiter, manager, opening):
    teams.share(recruiter, [apply(opening, "Maren Okafor")], teams.managers(opening))
    client.force_login(recruiter)
    client.post(f"/openings/{opening.pk}/team/{manager.pk}/remove/")
    assert not permissions.openings(manager)
    client.post(f"/openings/{opening.pk}/team/", {"user": manager.pk, "role": "manager"})
    assert list(permissions.openings(manager)) == [opening]
    assert not permissions.applications(manager)


def test_a_manager_whom_an_admin_moves_to_another_opening_keeps_no_shares(
    client, admin, manager, outsider, opening
):
    teams.share(admin, [apply(opening, "Maren Okafor")], teams.managers(opening))
    other = outsider.memberships.get().opening
    row = {"0-id": manager.memberships.get().pk, "0-opening": other.pk, "0-role": "manager"}
    fields = {
        f"memberships-{key}": value for key, value in (row | {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1}).items()
    }
    client.force_login(admin)
    client.post(f"/admin/auth/user/{manager.pk}/change/", {"username": "milo", "is_active": "on", **fields})
    assert list(permissions.openings(manager)) == [other]
    assert not permissions.applications(manager)


def test_the_only_recruiter_cannot_leave_or_step_down(client, recruiter, opening):
    client.force_login(recruiter)
    team = f"/openings/{opening.pk}/team/"
    assert "only recruiter" in client.post(f"{team}{recruiter.pk}/remove/", follow=True).text
    assert "only recruiter" in client.post(team, {"user": recruiter.pk, "role": "manager"}, follow=True).text
    assert permissions.can_recruit(recruiter, opening)


def test_a_persons_files_for_another_opening_stay_with_that_opening(
    client, admin, recruiter, outsider, opening
):
    here = apply(opening, "Maren Okafor")
    there = apply(outsider.memberships.get().opening, "Maren Okafor-Lind")
    merge(admin, here.person_id, there.person_id)

    assert [each.uploads.get().application for each in permissions.resumes(recruiter)] == [here]
    for user, told in [(recruiter, False), (admin, True)]:
        client.force_login(user)
        assert ("Night porter" in client.get(here.get_absolute_url()).text) == told


def test_loading_the_samples_is_no_way_into_someone_elses_opening(recruiter, outsider):
    theirs = teams.create_opening(outsider, receiving.SAMPLE_OPENING)
    assert receiving.receive_samples(recruiter) != theirs
    assert theirs not in permissions.openings(recruiter)


def test_an_import_can_name_its_recruiters(recruiter, tmp_path):
    (tmp_path / "cv.pdf").write_bytes(resume_pdf())
    command = ["import_resumes", "--opening", "Planner", tmp_path / "cv.pdf", "--recruiter"]
    with pytest.raises(CommandError, match="No active account is named rossa"):
        call_command(*command, "rossa")
    call_command(*command, "rosa")
    assert permissions.applications(recruiter).get().opening.name == "Planner"
