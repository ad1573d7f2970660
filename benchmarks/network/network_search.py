"""What a network's context words add to BM25's mean average precision on Medline and Cranfield.

    python -m benchmarks network_search [--parser none|spacy] [--choose]

The collections and BM25 are those of `search`. Settings were chosen on the odd queries (`--choose`).
"""

import argparse
import warnings
from functools import partial

import numpy as np

import plsi
from benchmarks.common.tables import print_table
from benchmarks.thesaurus.search import COLLECTIONS, Collection, average_precisions
from plsi.errors import PlsiWarning

WORDS, WEIGHT = 40, 0.5


def context_words(network: plsi.Network, query: str) -> dict[str, float]:
    (found,) = network.contexts([query], WORDS, absent=True)
    return {word: WEIGHT * activation / found[0][1] for word, activation in found}


def own_words(network: plsi.Network, query: str) -> dict[str, float]:
    """Added to the weight of 1 that they have."""
    reading = network.read(query)
    return dict(zip(reading.words, network.energy[reading.nodes] - 1, strict=True))


def both(network: plsi.Network, query: str) -> dict[str, float]:
    return context_words(network, query) | own_words(network, query)


RECIPES = {"context words": context_words, "the query's words by their energy": own_words, "both": both}


def gain(gains: np.ndarray) -> str:
    return f"{gains.mean():+.1f} ± {gains.std(ddof=1) / len(gains) ** 0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parser", choices=("none", "spacy"), default="none")
    parser.add_argument("--choose", action="store_true", help="leave the even queries alone")
    args = parser.parse_args()
    warnings.simplefilter("ignore", PlsiWarning)
    parts = {"odd": slice(0, None, 2)} if args.choose else {"all": slice(None), "even": slice(1, None, 2)}
    rows = []
    for name, title in COLLECTIONS.items():
        collection = Collection.load(name)
        network = plsi.Network.build(collection.texts, parser=args.parser, lang="en")
        plain = average_precisions(collection)
        expanded = [average_precisions(collection, extra=partial(one, network)) for one in RECIPES.values()]
        for queries, part in parts.items():
            gains = [gain((precisions - plain)[part]) for precisions in expanded]
            rows.append([title, f"{queries} {len(plain[part])}", f"{plain[part].mean():.1f}", *gains])
    print_table(["collection", "queries", "BM25", *RECIPES], rows)


if __name__ == "__main__":
    main()
