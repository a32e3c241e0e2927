"""An opening's life, from its name to the archive, and what the home page says of it."""
