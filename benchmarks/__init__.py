"""Benchmarks. Each takes the path of its data, and talks to a real server."""
