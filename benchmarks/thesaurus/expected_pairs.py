"""How many expected pairs of synonyms are exported, or come early in the review's queue.

    python -m benchmarks expected_pairs THESAURUS PAIRS

PAIRS is a table of two columns.
"""

import argparse

import plsi
from benchmarks.common.tables import print_table
from plsi.evaluation import read_judgements
from plsi.page.queue import exported_pairs, review_queue

EARLY = 200


def places(thesaurus: plsi.Thesaurus, path: str) -> list[tuple[str, str, str]]:
    """For each pair, "exported", its place in the queue, or "missed"."""
    exported = exported_pairs(thesaurus)
    queue = review_queue(thesaurus, exported)
    place_of = {
        frozenset(pair): str(at) for at, pair in enumerate(zip(queue.heads, queue.tails, strict=True), 1)
    }
    place_of |= {frozenset(pair): "exported" for pair in zip(exported.heads, exported.tails, strict=True)}
    find = thesaurus.lexicon.find
    return [
        (a, b, place_of.get(frozenset([find(a), find(b)]), "missed")) for a, b, _ in read_judgements(path)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("thesaurus")
    parser.add_argument("pairs")
    args = parser.parse_args()
    rows = places(plsi.load(args.thesaurus), args.pairs)
    print_table(["first", "second", "place"], rows)
    n_exported = sum(place == "exported" for *_, place in rows)
    n_early = sum(place.isdigit() and int(place) <= EARLY for *_, place in rows)
    print(f"Of {len(rows)} pairs, {n_exported} are exported and {n_early} more are among the first {EARLY}.")


if __name__ == "__main__":
    main()
