"""A module for each thing that the API serves, with its routes and the shapes of its JSON."""
