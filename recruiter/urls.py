from django.urls import path

from recruiter.admin import site
from recruiter.views import (
    accounts,
    columns,
    errors,
    evidence,
    exports,
    facts,
    files,
    grid,
    health,
    merges,
    notes,
    openings,
    passwords,
    personal_data,
    resumes,
    search,
    shares,
    stages,
    teams,
    uploads,
)

urlpatterns = [
    path("", openings.home, name="home"),
    path("samples/", openings.load_samples, name="load-samples"),
    path("openings/<int:opening_id>/", grid.grid, name="opening"),
    path("openings/<int:opening_id>/columns/", columns.add, name="columns"),
    path("openings/<int:opening_id>/columns/<int:column_id>/", columns.change, name="column"),
    path("openings/<int:opening_id>/columns/suggest/", columns.suggest, name="suggest-columns"),
    path("openings/<int:opening_id>/compare/", grid.compare, name="compare"),
    path("openings/<int:opening_id>/export/<slug:format>/", exports.export, name="export"),
    path("applications/<int:application_id>/evidence/", evidence.evidence, name="evidence"),
    path("search/", search.search, name="search"),
    path("openings/<int:opening_id>/upload/", uploads.upload, name="upload"),
    path("openings/<int:opening_id>/resumes/<int:resume_id>/", resumes.resume, name="resume"),
    path("openings/<int:opening_id>/team/", teams.team, name="team"),
    path("openings/<int:opening_id>/team/<int:user_id>/remove/", teams.remove, name="remove-member"),
    path("openings/<int:opening_id>/merges/", merges.suggested, name="merges"),
    path("openings/<int:opening_id>/merge/", merges.decide, name="merge"),
    path("uploads/<int:upload_id>/separate/", merges.separate, name="separate"),
    path("applications/<int:application_id>/", resumes.application, name="application"),
    path("applications/<int:application_id>/notes/", notes.notes, name="notes"),
    path("applications/<int:application_id>/unseen/", notes.mark_unseen, name="mark-unseen"),
    path(
        "applications/<int:application_id>/personal-data/", personal_data.personal_data, name="personal-data"
    ),
    path("applications/<int:application_id>/personal-data.zip", personal_data.download, name="bundle"),
    path("notes/<int:note_id>/delete/", notes.delete, name="delete-note"),
    path("stage/", stages.set_stage, name="stage"),
    path("stage/<uuid:move>/undo/", stages.undo, name="undo-stage"),
    path("share/", shares.share, name="share"),
    path("unshare/", shares.unshare, name="unshare"),
    path("openings/<int:opening_id>/uploads/", uploads.batches, name="batches"),
    path("batches/<int:batch_id>/", uploads.batch, name="batch"),
    path("uploads/<int:upload_id>/retry/", uploads.retry, name="retry"),
    path("uploads/<int:upload_id>/erase/", personal_data.erase_line, name="erase-line"),
    path("uploads/<int:upload_id>/original", files.original, name="original"),
    path("resumes/<int:resume_id>/changes/", resumes.changes, name="resume-changes"),
    path("resumes/<int:resume_id>/pages/<int:page>.webp", files.picture, name="picture"),
    path("facts/<int:fact_id>/", facts.fact, name="fact"),
    path("facts/<int:fact_id>/report/", facts.report, name="report"),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", accounts.LogOut.as_view(), name="logout"),
    path("password/", passwords.Change.as_view(), name="change-password"),
    path("password/forgotten/", passwords.forgotten, name="forgotten-password"),
    path("password/reset/<str:uidb64>/<str:token>/", passwords.Reset.as_view(), name="reset-password"),
    path("setup/<str:token>/", accounts.create_first_admin, name="first-admin"),
    path("healthz", health.healthz, name="healthz"),
    # In place of the admin's own, so that there is one way in, and the log misses nothing.
    path("admin/login/", accounts.LogIn.as_view(), name="admin-login"),
    path("admin/logout/", accounts.LogOut.as_view(), name="admin-logout"),
    path("admin/password_change/", passwords.Change.as_view(), name="admin-change-password"),
    path("admin/", site.urls),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
