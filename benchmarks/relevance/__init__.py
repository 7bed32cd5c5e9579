"""Whether a context holds the answer and little else. The scopes here are model-written."""
