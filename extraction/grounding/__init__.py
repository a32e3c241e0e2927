"""Claims to spans in the text. `evidence.ground` is the way in."""
