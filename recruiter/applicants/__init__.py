"""What recruiters do with applicants: merging their files, setting stages and writing notes."""
