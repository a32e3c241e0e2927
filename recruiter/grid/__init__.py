"""The evidence grid: an opening's applicants against the columns that a recruiter chose."""
