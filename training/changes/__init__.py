"""Trains the judge of changes. Its data is invented, model-written and model-labelled."""
