"""How an installation is set up: its environment variables, its data folder and its logging."""
