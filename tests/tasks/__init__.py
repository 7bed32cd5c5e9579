"""Working memory, episodes, procedures and reflection."""
