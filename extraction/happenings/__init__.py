"""The rules behind `extraction.occurrences`."""
