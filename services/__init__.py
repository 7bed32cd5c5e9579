"""Use cases. Authorisation and limits live here, so every front end shares them."""
