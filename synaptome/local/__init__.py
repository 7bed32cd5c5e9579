"""What runs or is kept on this machine: the cache, the data folder and Neo4j."""
