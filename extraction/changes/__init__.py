"""The judge of changes: which statements a text makes, and whether one replaces another."""
