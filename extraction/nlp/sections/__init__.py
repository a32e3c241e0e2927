"""Cuts a resume into sections, and says what each is about."""
