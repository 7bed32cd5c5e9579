"""The manual, the benchmarks and the released surface."""
