"""The ASGI app, and its routes beside GraphQL."""
