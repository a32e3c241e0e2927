import io
import json
import zipfile

from recruiter.models import Application, Receipt
from recruiter.privacy import bundle, erasing, retention
from tests.support.api import Caller
from tests.support.applicants import apply, resume_text
from tests.support.steps import send, work_off
from tests.support.traces import let_days_pass, stored, sweep_until_idle, tables_with

FILES = {"Ines Quillfeather.txt": resume_text("Ines Quillfeather")}


def test_a_person_is_erased_after_the_questions_that_the_page_asks(
    api, opening, recruiter, django_capture_on_commit_callbacks
):
    batch = api.upload(opening.pk, FILES, "Ines Quillfeather, first try").json()
    twin, other = apply(opening, "Ines Quillfeather", skills="Welding"), apply(opening, "Tomas Lind")
    ines = Application.objects.get(uploads__batch=batch["id"])
    api.call("POST", f"/applications/{ines.pk}/notes", {"text": "Written through the API"}, 201)
    note = other.notes.create(text="Came with Ines Quillfeather.", written_by=recruiter)
    address = f"/applications/{ines.pk}/erasure"

    preview = api.get(address, same_people=twin.person_id)
    (alike,), (mention,) = preview["alike"], preview["mentions"]
    assert (alike["person_id"], mention["words"], preview["notes"]) == (
        twin.person_id,
        "Ines Quillfeather",
        1,
    )
    resumes = [each["resume_id"] for each in preview["files"] + alike["files"]]
    whole = {"sure": True, "same_people": [twin.person_id], "resume_ids": resumes}
    whole["mentions"] = {mention["key"]: True}
    for change, said in [
        ({"sure": False}, "422 invalid sure"),
        ({"same_people": []}, f"409 not-erased Nothing was erased. Put each of [{twin.person_id}]"),
        ({"same_people": [twin.person_id, other.person_id]}, "422 invalid same_people"),
        ({"different_people": [twin.person_id]}, "422 invalid different_people"),
        ({"resume_ids": resumes[:1]}, "409 not-erased This person has more files"),
        ({"mentions": {}}, "409 not-erased There are possible mentions"),
    ]:
        assert api.refusal("POST", address, whole | change).startswith(said)
    retention.change(recruiter, opening, days=None, legal_hold=True)
    assert "legal hold" in api.get(address)["obstacle"]
    assert "legal hold" in api.refusal("POST", address, whole)
    retention.change(recruiter, opening, days=None, legal_hold=False)

    api.get(f"/applications/{ines.pk}")
    bundle.write(recruiter, ines.person, output := io.BytesIO())
    data = json.loads(zipfile.ZipFile(output).read("data.json"))
    assert data["applications"][0]["notes"][0]["text"] == "Written through the API"
    assert ("rosa", "Viewed a resume") in [(each["by"], each["action"]) for each in data["log"]]

    with django_capture_on_commit_callbacks(execute=True):
        assert api.call("POST", address, whole)["person_ids"] == [ines.person_id, twin.person_id]
    note.refresh_from_db()
    assert (tables_with("quillfeather"), len(stored()), note.text[:9]) == (set(), 1, "Came with")
    assert Receipt.objects.get().content == ""

    late = api.upload(opening.pk, FILES, "Ines Quillfeather, first try")  # must not bring her back
    assert (late.status_code, late.json()["tally"]["erased"], opening.applications.count()) == (200, 1, 1)


def test_only_an_admin_erases_someone_who_applied_elsewhere_too(api, opening, outsider, admin):
    (upload,) = send(opening, FILES).uploads.all()
    send(outsider.memberships.get().opening, FILES)
    address = f"/applications/{upload.application_id}/erasure"
    for request in (("GET", address), ("POST", address, {"sure": True})):
        said = api.refusal(*request)
        assert (said[:15], "Night porter" in said) == ("403 not-allowed", False)
    Caller(admin).call("POST", address, {"sure": True})
    assert erasing.has_erased(admin, upload.application_id)
    assert not Application.objects.exists()


def test_expiry_leaves_no_hash_of_the_files(api, opening, recruiter):
    api.upload(opening.pk, FILES)
    work_off()
    assert Receipt.objects.get().content
    retention.change(recruiter, opening, days=30, legal_hold=False)
    let_days_pass(opening, 31)
    sweep_until_idle()
    assert (Receipt.objects.get().content, tables_with("quillfeather")) == ("", set())
