"""The export format: its lines, its records, and reading them."""
