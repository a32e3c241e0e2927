"""Accounts. There are two kinds, admins and everyone else; what the others see follows from their teams."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.forms import Select
from django.http import HttpRequest

from recruiter import permissions
from recruiter.models import Membership


class AccountForm(UserChangeForm):  # type: ignore[type-arg]
    class Meta:
        labels = {"is_staff": "Admin"}
        help_texts = {
            "is_staff": "Sees every opening, reviews facts and manages accounts.",
            "is_active": "Clear this when someone leaves. Their notes and decisions keep their name.",
        }


class TeamsInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Membership
    fields = ["opening", "role"]
    extra = 1
    verbose_name = "team"

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # In a table, Django's own selects have no name for a screen reader.
        return db_field.formfield(widget=Select({"aria-label": db_field.verbose_name.capitalize()}))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    form = AccountForm
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("Access", {"fields": ["is_active", "is_staff"]}),
    ]
    add_fieldsets = ((None, {"fields": ("username", "first_name", "last_name", "password1", "password2")}),)
    filter_horizontal = []
    inlines = [TeamsInline]
    list_display = ["username", "first_name", "last_name", "access", "is_active", "last_login"]
    list_filter = ["is_active"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("memberships__opening").order_by("username")

    @admin.display
    def access(self, user: User) -> str:
        teams = (f"{each.opening} ({each.get_role_display().lower()})" for each in user.memberships.all())
        return "Admin" if user.is_staff else ", ".join(teams) or "No team yet"

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Nobody can lock themselves out, so one admin always remains.
        return ["is_active", "is_staff"] if obj == request.user else []

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        # Shares were made for one opening and one role, and must not follow a membership to another.
        for membership in formset.save():
            membership.shares.all().delete()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
