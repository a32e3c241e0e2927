"""Erasure, retention, access requests and the log of who did what."""
