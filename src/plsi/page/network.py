"""The page's data for spreading activation through a network."""

from typing import TYPE_CHECKING

from plsi.errors import InputError
from plsi.page.packing import Part, sparse_rows

if TYPE_CHECKING:
    from plsi.network import Network

MAX_LINKS = 20_000_000
MAX_ALPHA = 0.9  # With raw weights alpha may be 1, which leaves no room for a gain.


def link_part(network: "Network") -> Part:
    if network.n_links > MAX_LINKS:
        raise InputError(f"a page holds up to {MAX_LINKS:,} links, not {network.n_links:,}; build with fewer")
    # Raw weights diverge, and the page would have no context words to show.
    rescaled = network.meta["parameters"].get("gain") is None
    if rescaled:
        network = network.with_activation(alpha=min(network.alpha, MAX_ALPHA))
    links = network.links.tocoo()
    return {
        **sparse_rows("link", links.row, links.col, len(network)),
        "weights": links.data,
        "energy": network.energy,
        "alpha": network.alpha,
        "rescaled": rescaled,
        "cased": list(network.finder.cased.items()),
        "within": list(network.finder.within.items()),
    }
