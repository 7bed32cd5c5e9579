"""Finds the events that a passage tells of. Start at `finder`."""
