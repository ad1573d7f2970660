"""Data, peers and printing that several benchmarks share."""
