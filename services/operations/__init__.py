"""Jobs, health and repair."""
