"""Erasure, retention and access requests."""
