"""The processes that `manage.py serve` runs on one machine."""
