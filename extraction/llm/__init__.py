"""`Document` to readings, with a model. `reader.read_with_model` is the way in."""
