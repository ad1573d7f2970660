"""PLSI: one training loop, its back ends, and the fitted model."""
