"""Count matrices: the form that the kernels take, and the ways into it."""

from plsi.lazy import lazy_names

__getattr__ = lazy_names(__name__, {})
