"""The people who use Verbatim: their logins, their teams, and what each may see."""
