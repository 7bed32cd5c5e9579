"""Mixed clients against real servers that are made to fail, and a check of what is left."""
