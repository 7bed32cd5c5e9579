"""Storing, revising and reading memories."""
