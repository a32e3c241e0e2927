"""Each producer turns a `Plan` into the bytes of a file."""
