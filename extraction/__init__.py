"""spaCy and the models: what is read out of a text."""
