"""What the workers do. Only `reading` and `model_runs` load the heavy libraries."""
