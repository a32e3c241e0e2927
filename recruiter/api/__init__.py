"""The REST API. Its routes call the functions that the pages call, and decide nothing about access."""
