"""PLSI: one training loop, its back ends, and the fitted model."""

from plsi.lazy import lazy_names

__getattr__ = lazy_names(__name__, {})
