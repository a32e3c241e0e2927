"""What the workers do. Only `reading`, `pictures`, `model_runs` and `warm_up` load the heavy libraries."""
