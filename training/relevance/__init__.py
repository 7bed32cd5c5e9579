"""Trains the judge of relevance. Its data is invented, model-written and model-labelled."""
