"""`Document` to claims, by a small trained network. `reader.read_with_network` is the way in.

Nothing here imports the rules, so that the two err in different ways. `training/` makes the weights.
"""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"
