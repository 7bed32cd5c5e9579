"""The program: CLI, settings, the ASGI app and the local Neo4j."""
