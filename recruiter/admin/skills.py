from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from extraction import skills
from extraction.refusal import Refusal
from extraction.skill_files import SkillList, read_skill_list
from recruiter.accounts import permissions
from recruiter.admin.base import LogsChanges, RecordAdmin
from recruiter.models import Skill, log
from recruiter.processing import vocabulary

LARGEST_FILE = 30  # megabytes; ESCO's list of skills is about 10
MOST_NAMED = 50  # of the rows that an import leaves out


class SkillForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        key = skills.skill_key(name)
        if not any(map(str.isalnum, key)) or name.startswith(skills.EXACT):
            raise forms.ValidationError(
                f"A name needs a letter or a digit, and cannot start with {skills.EXACT}."
            )
        if other := Skill.objects.filter(key=key).exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"{other} is in the vocabulary already. Edit that one.")
        return name

    def clean(self) -> None:
        """A renamed skill keeps its old name as an alias, and no skill takes another's spelling."""
        if self.errors:
            return
        before, data = self.instance, self.cleaned_data
        own = {skills.skill_key(each.removeprefix(skills.EXACT)) for each in before.spellings}
        wanted = [each.removeprefix(skills.EXACT) for each in (data["name"], *data["aliases"].splitlines())]
        known = vocabulary.current()
        for spelling in (each for each in wanted if data["in_use"] and skills.skill_key(each) not in own):
            if (owner := known.canonical(spelling)) and owner != before.name:
                raise forms.ValidationError(
                    f"“{spelling.strip()}” already means {owner}. Take it from that skill first."
                )
        if before.pk and before.key not in map(skills.skill_key, wanted):
            data["aliases"] = f"{before.spellings[0]}\n{data['aliases']}".strip()


class ImportForm(forms.Form):
    file = forms.FileField()

    def clean_file(self) -> SkillList:
        file = self.cleaned_data["file"]
        if file.size > LARGEST_FILE * 2**20:
            raise forms.ValidationError(f"The file is larger than {LARGEST_FILE} MB.")
        try:
            return read_skill_list(file.read())
        except Refusal as refusal:
            raise forms.ValidationError(refusal.reason) from refusal


class SkillAdmin(LogsChanges, RecordAdmin):
    form = SkillForm
    fields = ["name", "exact", "aliases", "in_use"]
    list_display = ["name", "also_written", "origin", "in_use"]
    list_filter = ["origin", "in_use"]
    search_fields = ["name", "aliases"]
    change_list_template = "admin/skills/list.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # A built-in skill would only come back. It can be taken out of use instead.
        return permissions.is_admin(request.user) and not (obj and obj.origin == Skill.Origin.BUILT_IN)

    @admin.display
    def also_written(self, skill: Skill) -> str:
        matched = (each for each in skill.spellings[1:] if not each.startswith(skills.RELATED))
        return ", ".join(spelling.removeprefix(skills.EXACT) for spelling in matched)

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        log.record(log.Action.CHANGED_SKILLS, permissions.user_of(request), skill=pk, **details)

    def save_model(self, request: HttpRequest, obj: Skill, form: Any, change: bool) -> None:
        if change and not obj.renames and obj.key in vocabulary.built_in_keys():
            obj.renames = obj.key
        obj.origin, obj.key = Skill.Origin.ADMIN, skills.skill_key(obj.name)
        obj.save()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        vocabulary.list_built_in()
        return super().changelist_view(request, {"title": "Skills"})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_view)
        return [path("import/", view, name="recruiter_skill_import"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if not form.is_valid():
            return self.page(request, "admin/skills/import.html", {"title": "Import skills", "form": form})
        found = form.cleaned_data["file"]
        added = vocabulary.add_imported(found.skills)
        log.record(log.Action.CHANGED_SKILLS, permissions.user_of(request), imported=added)
        self.message_user(request, f"Skills added: {added:,}. Known already: {len(found.skills) - added:,}.")
        if dropped := found.dropped:
            named = " ".join(dropped[:MOST_NAMED]) + " …" * (len(dropped) > MOST_NAMED)
            self.message_user(request, f"Rows left out: {len(dropped):,}. {named}", messages.WARNING)
        return redirect("admin:recruiter_skill_changelist")
