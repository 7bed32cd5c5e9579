"""Documents, sessions, and their summaries and layers."""
