"""A field's own synonyms, against names that people linked to concepts (docs/results/thesaurus.md).

    python -m benchmarks field_synonyms CDR [--half 0|1] [--cuts 0.4 0.5 ...] [--encoder NAME]

CDR is described in benchmarks/common/named_concepts.py. The weights are fitted to half 0 of its concepts, and
half 1 is reported. Of the names that have a synonym, *first* is the share whose first neighbour among the
names is one, and *served* the share that the Solr export gives a right rule. A name that is no headword is a
miss. Precision is over the export's pairs of two names.
"""

import argparse
from collections import Counter
from pathlib import Path

import plsi
from benchmarks.common.named_concepts import NamedConcepts, key_of
from benchmarks.common.tables import print_table
from benchmarks.thesaurus.solr_rules import exported_rules
from plsi.evaluation import half_of


def asked_names(concept_of: dict[str, str], half: int) -> set[str]:
    sizes = Counter(concept_of.values())
    return {key for key, concept in concept_of.items() if sizes[concept] > 1 and half_of(concept) == half}


def neighbour_scores(thesaurus: plsi.Thesaurus, concept_of: dict[str, str], half: int) -> list[float]:
    """The shares of the names that are headwords, that have a synonym first, and that have one in ten."""
    keys, asked = list(map(key_of, thesaurus.words)), asked_names(concept_of, half)
    among = [at for at, key in enumerate(keys) if key in concept_of]
    rows = {keys[at]: at for at in reversed(among) if keys[at] in asked}
    first = in_ten = 0
    for key, ids in zip(
        rows, thesaurus.neighbours(15, rows=list(rows.values()), among=among).ids, strict=True
    ):
        hits = [concept_of[keys[at]] == concept_of[key] for at in ids if at >= 0 and keys[at] != key]
        first += any(hits[:1])
        in_ten += any(hits[:10])
    return [count / len(asked) for count in (len(rows), first, in_ten)]


def export_scores(thesaurus: plsi.Thesaurus, concept_of: dict[str, str], half: int, **options) -> list[float]:
    """The share of the names that are served, and the precision."""
    rules = exported_rules(thesaurus, **options)
    pairs = {(key_of(word), key_of(other)) for word in rules for other in rules[word]}
    pairs = {(a, b) for a, b in pairs if a != b and a in concept_of and b in concept_of}
    pairs = {(a, b) for a, b in pairs if half_of(concept_of[a]) == half}
    right = [a for a, b in pairs if concept_of[a] == concept_of[b]]
    return [len(set(right)) / len(asked_names(concept_of, half)), len(right) / max(1, len(pairs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cdr", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    parser.add_argument("--cuts", type=float, nargs="*", default=(0.3, 0.4, 0.5, 0.7))
    parser.add_argument("--encoder", metavar="NAME")
    args = parser.parse_args()
    gold = NamedConcepts.read(args.cdr)
    thesaurus = plsi.Thesaurus.build(gold.texts, parser="none", encoder=args.encoder)
    concept_of = gold.frequent()
    print(f"{thesaurus.describe()}\n{len(asked_names(concept_of, args.half)):,} names have a synonym.\n")
    scores = neighbour_scores(thesaurus, concept_of, args.half)
    print_table(["headwords", "first", "in ten"], [[f"{share:.2f}" for share in scores]])
    rows = (
        [
            cut or "default",
            *(f"{share:.2f}" for share in export_scores(thesaurus, concept_of, args.half, min_score=cut)),
        ]
        for cut in (None, *args.cuts)
    )
    print_table(["--min-score", "served", "precision"], rows)


if __name__ == "__main__":
    main()
