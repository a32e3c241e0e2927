"""What a file holds: one resume, several, a letter, or something else."""
