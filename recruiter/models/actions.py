"""What the log can say that someone did. The part of a value before its dot is its category."""

from django.db import models


class Category(models.TextChoices):
    VIEW = "view", "Views"
    DECISION = "decision", "Decisions"
    EXPORT = "export", "Exports and downloads"
    LOGIN = "login", "Logins and passwords"
    SETTING = "setting", "Settings"


class Action(models.TextChoices):
    VIEWED_GRID = "view.grid", "Viewed the grid"
    VIEWED_RESUME = "view.resume", "Viewed a resume"
    VIEWED_EVIDENCE = "view.evidence", "Viewed evidence"
    COMPARED = "view.comparison", "Compared applicants"
    SEARCHED = "view.search", "Searched"
    VIEWED_MERGES = "view.merges", "Viewed suggested merges"
    VIEWED_LEDGER = "view.ledger", "Viewed a ledger"
    VIEWED_PERSON = "view.person", "Viewed what is kept of a person"
    VIEWED_IN_ADMIN = "view.admin", "Viewed in the admin"

    SET_STAGE = "decision.stage", "Set a stage"
    UNDID_STAGE = "decision.stage-undone", "Undid a stage"
    DECIDED_ON_FACT = "decision.fact", "Decided on a fact"
    MERGED = "decision.merge", "Merged two people"
    TOLD_APART = "decision.distinction", "Kept two people apart"
    SEPARATED = "decision.separation", "Took a file from a person"
    SHARED = "decision.share", "Shared"
    UNSHARED = "decision.unshare", "Stopped sharing"
    WROTE_NOTE = "decision.note", "Wrote a note"
    DELETED_NOTE = "decision.note-deleted", "Deleted a note"
    ERASED = "decision.erasure", "Erased a person"
    ERASED_LINE = "decision.line-erased", "Erased the name of a refused file"
    EXPIRED = "decision.expiry", "Erased an expired application"

    EXPORTED = "export.opening", "Exported applicants"
    DOWNLOADED = "export.original", "Downloaded an original"
    BUNDLED = "export.bundle", "Exported a person's data"
    STARTED_AUDIT = "export.audit", "Started a placebo audit"
    RESUMED_AUDIT = "export.audit-resumed", "Resumed a placebo audit"
    BACKED_UP = "export.backup", "Made a backup"

    LOGGED_IN = "login.in", "Logged in"
    LOGIN_FAILED = "login.failed", "Failed to log in"
    LOGGED_OUT = "login.out", "Logged out"
    CHANGED_PASSWORD = "login.password", "Changed their password"
    MADE_RESET_LINK = "login.reset-link", "Made a password reset link"
    RESET_PASSWORD = "login.reset", "Reset their password"

    CHANGED_ACCOUNT = "setting.account", "Changed an account"
    CHANGED_OPENING = "setting.opening", "Changed an opening"
    CHANGED_TEAM = "setting.team", "Changed a team"
    CHANGED_COLUMNS = "setting.columns", "Changed columns"
    CHANGED_SKILLS = "setting.skills", "Changed skills"
    CHANGED_RETENTION = "setting.retention", "Changed retention"
    CHANGED_ENVIRONMENT = "setting.environment", "Started with changed variables"
    PAUSED_MODEL = "setting.pause", "Paused model runs"
    RESUMED_MODEL = "setting.resume", "Resumed model runs"
    ACCEPTED_CHECK = "setting.model-check", "Accepted a model check"
    RESTORED = "setting.restore", "Restored a backup"
