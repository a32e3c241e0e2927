"""What search and the grid know about a resume: its words and a digest of its facts."""
