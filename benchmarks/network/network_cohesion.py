"""How well cohesion finds changes of topic.

python -m benchmarks network_cohesion reference/parsed
"""

import argparse
from pathlib import Path

import numpy as np

import plsi
from benchmarks.common.reference_documents import documents, network_of, split
from benchmarks.common.tables import print_table

PIECE, TOLERANCE = 150, 20  # known words


def boundary_scores(network: plsi.Network, text: list[str]) -> list[str]:
    found = np.array(network.cohesion(text).boundaries())
    close = np.abs(found[:, None] - np.arange(PIECE, len(text), PIECE)) <= TOLERANCE
    return [f"{close.any(1).mean():.0%}", f"{close.any(0).mean():.0%}"]


def boundaries(brown: Path) -> None:
    """Join the beginnings of held-out documents, in a random order."""
    training, test = split(documents(brown))
    network = network_of(training)
    pieces = [network.read(one.lemmas()).words[:PIECE] for one in test]
    text = [word for i in np.random.default_rng(0).permutation(len(pieces)) for word in pieces[i]]
    networks = {"default": network, "links removed": network.with_activation(gain=0)}
    rows = [[name, *boundary_scores(one, text)] for name, one in networks.items()]
    print_table([f"{len(pieces) - 1} changes of topic", "precision", "recall"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parsed", type=Path)
    boundaries(parser.parse_args().parsed / "brown")


if __name__ == "__main__":
    main()
