"""File to `Document`. `formats.read_document` is the way in."""
