"""What was read from a resume, and what is derived from that."""
