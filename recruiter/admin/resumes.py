from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from recruiter.accounts import permissions
from recruiter.admin.base import ApplicantsAdmin
from recruiter.applicants.names import NAME_FIELD, read_name
from recruiter.intake import receiving
from recruiter.models import Resume


class ResumeAdmin(ApplicantsAdmin):
    list_display = ["__str__", "name", "files", "format", "status", "received_at", "personal_data"]
    list_filter = ["status", "format", "uploads__batch__opening"]
    search_fields = [NAME_FIELD, "uploads__name"]
    fields = [
        "name",
        "files",
        "status",
        "reason",
        "format",
        "size",
        "sha256",
        "received_at",
        "history",
        "personal_data",
    ]
    actions = ["extract_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Resume]:
        resumes = permissions.resumes(permissions.user_of(request))
        # A link to the same file where it is masked would name that applicant.
        uploads = permissions.originals(permissions.user_of(request)).select_related(
            "batch", "application__opening"
        )
        return resumes.select_related("person").prefetch_related(Prefetch("uploads", uploads))

    @admin.display(ordering=NAME_FIELD)
    def name(self, resume: Resume) -> str:
        return read_name(resume.person)

    @admin.display
    def files(self, resume: Resume) -> str:
        links = {(upload.get_absolute_url(), upload.file_name) for upload in resume.uploads.all()}
        return format_html_join(", ", '<a href="{}">{}</a>', sorted(links))

    @admin.display(description="Extractions")
    def history(self, resume: Resume) -> str:
        extractions = resume.extractions.values_list("pk", "number")
        links = (
            (reverse("admin:recruiter_extraction_change", args=[pk]), number) for pk, number in extractions
        )
        return format_html_join(", ", '<a href="{}">Extraction {}</a>', links)

    @admin.display
    def personal_data(self, resume: Resume) -> str:
        address = reverse("personal-data", args=[resume.uploads.all()[0].application_id])
        return format_html('<a href="{}">Export or erase</a>', address)

    @admin.action(description="Extract again")
    def extract_again(self, request: HttpRequest, resumes: QuerySet[Resume]) -> None:
        ids = sorted(set(resumes.values_list("pk", flat=True)))
        receiving.extract_again(ids, by=permissions.user_of(request))
        self.message_user(request, f"Queued to be extracted again: {len(ids)}. Decisions are kept.")
