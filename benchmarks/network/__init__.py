"""The semantic network."""
