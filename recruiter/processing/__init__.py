"""What the workers do. Only `reading`, `model_runs` and `warm_up` load the heavy libraries."""
