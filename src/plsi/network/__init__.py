"""The semantic network: words linked by their use in a corpus, and activation that spreads among them."""

from plsi.network.network import Network

__all__ = ["Network"]
