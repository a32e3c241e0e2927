"""Fictional resumes with known facts, for tests, first impressions and the audit."""
