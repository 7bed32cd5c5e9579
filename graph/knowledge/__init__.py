"""Entities, facts, dates, changes and lineage."""
