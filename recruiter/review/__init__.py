"""Facts that need a person: the review queue, and the decisions made there."""
