"""Queries: reading them, and finding the applicants and the quotes that they ask for."""
