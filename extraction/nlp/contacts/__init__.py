"""The applicant's name, location and ways to be reached."""
