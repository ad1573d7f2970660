"""The Solr export's precision against WordNet, and its coverage, by cut-off.

    python -m benchmarks solr_precision FILE... [--half 0|1] [--cuts 0.3 0.5 ...]

Choose the cut-off (SYNONYM_CUT in plsi/export/filters.py) on half 0 of the headwords, and report half 1.
Precision is over the rules' pairs whose words share a part of speech in both WordNet and the thesaurus.
Near is a direct hypernym, hyponym or sister, or an adjective of the same cluster, unless it is an opposite.
"""

import argparse
import warnings

import numpy as np

import plsi
from benchmarks.common.tables import print_table
from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.errors import PlsiWarning
from plsi.evaluation import half_of
from plsi.evaluation.wordnet import WordNetGold
from plsi.similarity.entries import PARTS_OF_SPEECH

CUTS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
HEADER = (
    "options",
    "pairs",
    "in WordNet",
    "synonyms",
    "synonyms or near",
    "opposites",
    "headwords",
    "of their uses",
)


def graded(source, pairs):
    """Of the pairs that WordNet has: the best grade in any part of speech, and whether they are opposites."""
    members, places = np.unique(pairs, return_inverse=True)
    first, second = places.reshape(-1, 2).T
    grades, opposites = np.full(len(pairs), -1.0), np.zeros(len(pairs), bool)
    for pos in PARTS_OF_SPEECH if len(pairs) else ():
        gold = WordNetGold([source.lexicon.words[word] for word in members], pos)
        known = gold.known & (source.entries.of(members, pos) >= 0)
        judged = known[first] & known[second]
        grades[judged] = np.maximum(grades, gold.grades(first, second))[judged]
        opposites |= judged & gold.opposites(first, second)
    grades[opposites & (grades < 1)] = 0
    return grades[grades >= 0], opposites[grades >= 0]


def rows(source, half, cuts):
    ours, counts = np.array([half_of(word) == half for word in source.words]), source.frequencies
    settings = {"default": {}} | {f"--min-score {cut:g}": {"min_score": cut} for cut in cuts}
    for name, options in settings.items():
        rules = exported_rules(source, **options)
        pairs = source.lexicon.positions(
            one for word in rules for other in rules[word] for one in (word, other)
        )
        pairs = pairs.reshape(-1, 2)[ours[pairs[::2]]]
        (grades, opposites), heads = graded(source, pairs), np.unique(pairs[:, 0])
        precision = [hits.sum() / max(1, len(hits)) for hits in (grades == 1, grades > 0, opposites)]
        coverage = [len(heads) / ours.sum(), counts[heads].sum() / counts[ours].sum()]
        yield name, f"{len(pairs):,}", f"{len(grades):,}", *(f"{share:.1%}" for share in precision + coverage)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+")
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    parser.add_argument("--cuts", type=float, nargs="*", default=CUTS)
    args = parser.parse_args()
    warnings.simplefilter("ignore", PlsiWarning)
    for file in args.files:
        print(f"{file}: {(source := plsi.load(file)).describe()}", end="\n\n")
        print_table(HEADER, rows(source, args.half, args.cuts))


if __name__ == "__main__":
    main()
