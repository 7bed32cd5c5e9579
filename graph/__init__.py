"""The only importer of the Neo4j driver: migrations, and one typed function per query."""
