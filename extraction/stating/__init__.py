"""The rules behind `extraction.claims`."""
