"""Makes and stores each column's cells, and keeps them up to date."""
