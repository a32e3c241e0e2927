"""Makes the weights of the trained reader. `python -m training --help` is the way in."""
