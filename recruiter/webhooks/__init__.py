"""Sends what `models.webhooks` has announced, and keeps the log of it."""
