"""Precision against WordNet and coverage of the Solr export, by cut-off.

    python -m benchmarks.solr_precision FILE... [--half 0|1]

Settings are chosen on half 0 of the headwords, and reported on half 1.
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np

import plsi
from benchmarks.tables import print_table
from plsi.errors import PlsiWarning
from plsi.evaluation import half_of
from plsi.evaluation.wordnet import WordNetGold
from plsi.export import write
from plsi.export.source import frequencies

UNFILTERED = {"n": 10, "min_score": 0, "mutual": False, "screen": False}
CUTS = (0.3, 0.4, 0.6, 0.7)


def exported(source, options):
    """The pairs in the file itself, and its cut-off."""
    position = {word: i for i, word in enumerate(source.words)}
    with tempfile.TemporaryDirectory() as folder:
        report = write(source, path := Path(folder, "synonyms.txt"), "solr", **options)
        rules = [line.partition(" => ")[2] for line in path.read_text("utf-8").splitlines()[1:]]
    lists = [
        [
            position[word.replace("\0", ",").replace("\\", "")]
            for word in rule.replace("\\,", "\0").split(", ")
        ]
        for rule in rules
    ]
    return np.array([(head, tail) for head, *tails in lists for tail in tails]).reshape(
        -1, 2
    ), report.min_score


def rows(source, half):
    gold, counts = WordNetGold(source.words), frequencies(source)
    ours = np.array([half_of(word) == half for word in source.words])
    settings = {"default": {}, "--no-screen": {"screen": False}}
    if source.meta.get("recipe") == "default":
        settings |= {f"--min-score {cut}": {"min_score": cut} for cut in CUTS}
    for name, options in (settings | {"top 10, unfiltered": UNFILTERED}).items():
        pairs, cut = exported(source, options)
        pairs = pairs[ours[pairs[:, 0]]]
        grades, heads = gold.grades(*pairs[gold.known[pairs].all(axis=1)].T), np.unique(pairs[:, 0])
        shares = (
            (grades == 1).mean(),
            (grades > 0).mean(),
            len(heads) / ours.sum(),
            counts[heads].sum() / counts[ours].sum(),
        )
        yield name, f"{cut:g}", f"{len(pairs):,}", f"{len(grades):,}", *(f"{share:.1%}" for share in shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    args = parser.parse_args()
    warnings.simplefilter("ignore", PlsiWarning)
    header = (
        "options",
        "cut-off",
        "pairs",
        "in WordNet",
        "synonyms",
        "synonyms or near",
        "headwords",
        "of their uses",
    )
    for file in args.files:
        print(source := plsi.load(file), end="\n\n")
        print_table(header, rows(source, args.half))


if __name__ == "__main__":
    main()
