"""How many of the default Solr export's rules are right, on a manual that nothing was tuned to.

    python -m benchmarks manual_rules THESAURUS... [--labels benchmarks/labels/python-rules.tsv]

Of each thesaurus, 100 pairs are drawn from the export. Those that the labels lack are printed, mixed, so that
they can be labelled without sight of their source: 1 if in this text they are synonyms or variants, else 0.
"""

import argparse
import random
from pathlib import Path

from benchmarks.common.tables import print_table
from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.evaluation import read_judgements

SAMPLED = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument(
        "--labels", type=Path, default=Path(__file__).parents[1] / "labels" / "python-rules.tsv"
    )
    args = parser.parse_args()
    labels = {(first, second): grade for first, second, grade in read_judgements(args.labels)}
    sizes, samples = {}, {}
    for file in args.files:
        rules = exported_rules(file)
        pairs = sorted({tuple(sorted([word, other])) for word in rules for other in rules[word]})
        sizes[file], samples[file] = len(rules), random.Random(0).sample(pairs, min(SAMPLED, len(pairs)))
    if unlabelled := sorted({pair for sample in samples.values() for pair in sample} - labels.keys()):
        return print(*map("\t".join, unlabelled), sep="\n")
    right = {file: sum(labels[pair] for pair in sample) for file, sample in samples.items()}
    rows = ([file.name, sizes[file], f"{right[file]:.0f} of {len(samples[file])}"] for file in args.files)
    print_table(["thesaurus", "rules", "right"], rows)


if __name__ == "__main__":
    main()
