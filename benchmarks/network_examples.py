"""Neighbours beside the paper's, one word in two fields, and how well cohesion finds changes of topic.

python -m benchmarks.network_examples reference/parsed
"""

import argparse
from pathlib import Path

import numpy as np

import plsi
from benchmarks.reference_documents import documents, network_of, split
from benchmarks.tables import print_table

PAPER = [("medical", 0.315), ("patient", 0.290), ("health", 0.280), ("ill", 0.280), ("hospital", 0.278)]
PIECE, TOLERANCE = 150, 20  # known words


def listed(ranking: list[tuple[str, float]]) -> str:
    return ", ".join(f"{word} {score:.3f}" for word, score in ranking)


def doctor(brown: Path) -> None:
    default, strict, loose = (plsi.Network.build(brown, cutoff=cutoff) for cutoff in (None, 4, 0))
    rows = [
        ["the paper, on LOB", listed(PAPER)],
        ["Brown, defaults", listed(default.similar("doctor", 5))],
        ["Brown, `cutoff=4`", listed(strict.similar("doctor", 5))],
        ["Brown, `cutoff=0`", listed(loose.similar("doctor", 5))],
        ["Brown, defaults, `associates`", listed(default.associates("doctor", 5))],
    ]
    print_table(["network", "*doctor*"], rows)


def fields(parsed: Path) -> None:
    networks = [plsi.Network.build(parsed / name) for name in ("reuters", "movie_reviews")]
    rows = [
        [f"*{word}*", *(", ".join(dict(network.similar(word, 6))) for network in networks)]
        for word in ("interest", "production")
    ]
    print_table(["word", "Reuters", "film reviews"], rows)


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
    parsed = parser.parse_args().parsed
    doctor(parsed / "brown")
    fields(parsed)
    boundaries(parsed / "brown")


if __name__ == "__main__":
    main()
