"""Turns a resume file into cross-checked facts. Plain Python: no Django, no Celery, no environment."""
