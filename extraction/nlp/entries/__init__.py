"""Jobs and degrees, read alike: a `role` is a title or a degree, an `org` an employer or a school."""
