"""The optional LLM."""
