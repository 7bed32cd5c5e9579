"""Finds the facts that a passage states. Start at `finder`."""
