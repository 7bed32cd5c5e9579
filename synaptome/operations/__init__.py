"""Caring for an installation: its Neo4j, backups and checks."""
