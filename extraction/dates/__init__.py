"""Finds the dates in a passage. Start at `finder`."""
