"""The rules behind `extraction.dates`."""
