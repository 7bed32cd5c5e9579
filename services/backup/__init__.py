"""Backups of a whole installation, and the list of erasures that a restore replays."""
