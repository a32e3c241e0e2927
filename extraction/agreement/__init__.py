"""Located claims to facts. Pure: the same readings give the same facts, in whatever order they come."""
