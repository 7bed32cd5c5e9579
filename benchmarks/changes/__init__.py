"""Whether changes are tracked. The pairs here are invented, model-written and model-labelled."""
