"""What the workers do. Only `extracting`, `pictures`, `model_runs` and `warm_up` load the heavy libraries."""
