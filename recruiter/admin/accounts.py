"""Accounts. There are two kinds, admins and everyone else; what the others see follows from their teams."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BooleanField, Select
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from recruiter.accounts import ended_logins, permissions, reset_links, teams, throttling, tokens
from recruiter.admin.base import LogsChanges
from recruiter.models import Membership, log


class AccountForm(UserChangeForm):  # type: ignore[type-arg]
    disconnect = BooleanField(
        label="Disconnect single sign-on",
        required=False,
        help_text="For when the person has a new identity at the provider. It keeps nobody out.",
    )

    class Meta:
        labels = {"is_staff": "Admin"}
        help_texts = {
            "is_staff": "Sees every opening, reviews facts and manages accounts.",
            "is_active": "Clear this when someone leaves. Their notes and decisions keep their name.",
        }

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        others = User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk)
        if name != self.instance.username and others.exists():
            raise ValidationError("A user with that username already exists.")
        return name


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    """Without Django's switch for turning a password off. Clearing Active does that, to others only."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.fields.pop("usable_password", None)

    def save(self, commit: bool = True) -> Any:
        throttling.unlock(self.user)
        return super().save(commit)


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


class AccountAdmin(LogsChanges, UserAdmin):  # type: ignore[type-arg]
    form = AccountForm
    change_password_form = PasswordForm
    fieldsets = [
        (None, {"fields": ["username", "password", "reset_link", "first_name", "last_name", "email"]}),
        ("Access", {"fields": ["is_active", "is_staff"]}),
    ]
    add_fieldsets = (
        (None, {"fields": ("username", "first_name", "last_name", "email", "password1", "password2")}),
    )
    filter_horizontal = []
    inlines = [TeamsInline]
    list_display = ["username", "first_name", "last_name", "access", "is_active", "last_login"]
    list_filter = ["is_active"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("memberships__opening").order_by("username")

    @admin.display
    def access(self, user: User) -> str:
        roles = (f"{each.opening} ({each.get_role_display().lower()})" for each in user.memberships.all())
        return "Admin" if user.is_staff else ", ".join(roles) or "No team yet"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if obj and obj.identities.exists() and (obj != request.user or obj.has_usable_password()):
            return [*fieldsets, ("Single sign-on", {"fields": ["disconnect"]})]
        return fieldsets

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Nobody can lock themselves out, so one admin always remains.
        return ["reset_link", *(["is_active", "is_staff"] if obj == request.user else [])]

    @admin.display(description="Forgotten password")
    def reset_link(self, user: User) -> str:
        address = reverse("admin:auth_user_reset_link", args=[user.pk])
        return format_html('<a href="{}">Make a one-time link</a>', address)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.reset_link_view)
        return [path("<int:user_id>/reset-link/", view, name="auth_user_reset_link"), *super().get_urls()]

    def reset_link_view(self, request: HttpRequest, user_id: int) -> HttpResponse:
        account = get_object_or_404(User, pk=user_id)
        context = {"title": f"Reset link for {account}", "account": account, "opts": self.opts}
        if request.method == "POST" and account.is_active:
            link = reset_links.make(account, by=permissions.user_of(request))
            context["link"] = request.build_absolute_uri(settings.PUBLIC_URL + link)
        return render(request, "admin/reset_link.html", self.admin_site.each_context(request) | context)

    def record_change(self, request: HttpRequest, pk: int, **details: Any) -> None:
        account = User.objects.get(pk=pk)
        details |= {"account": pk, "admin": account.is_staff, "active": account.is_active}
        log.record(log.Action.CHANGED_ACCOUNT, permissions.user_of(request), **details)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.cleaned_data.get("disconnect"):
            obj.identities.all().delete()
        if change and "is_active" in form.changed_data:
            ended_logins.end_all(obj)
            # They would work again if the account came back.
            tokens.revoke(obj.tokens.all(), by=permissions.user_of(request))

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        roles = form.instance.memberships.values_list("opening", "role")
        before = dict(roles.all())
        # Shares were made for one opening and one role, and must not follow a membership to another.
        for membership in formset.save():
            teams.end_shares(membership)
        after = dict(roles.all())
        for opening in sorted(before | after):
            if before.get(opening) != after.get(opening):
                teams.log_role(opening, form.instance.pk, after.get(opening), by=permissions.user_of(request))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.is_admin(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return permissions.is_admin(request.user)

    has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
