"""Skills, languages, certificates and the other things that resumes list."""
