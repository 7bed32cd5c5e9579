"""Feedback and Hebbian edges."""
