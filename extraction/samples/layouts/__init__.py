"""Each layout turns a person into a `Plan`."""
