"""Finds the names, identifiers and noun phrases that become entities. Start at `finder`."""
