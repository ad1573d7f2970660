"""Counts of words by dependency, position, window and document."""
