"""Recall and context."""
