"""Every query and migration, as files that also run in Neo4j Browser."""
