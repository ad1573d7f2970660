"""How many pseudo-words come apart into senses, and how many words with one sense stay whole.

    python -m benchmarks senses TEXT [--seed N] [--ratio R]

Two unrelated nouns are given one spelling throughout the raw text. The pseudo-word comes apart if it has a
group for each: three quarters of its words were more similar to that noun than to the other. It does so
strictly if over half of them were among that noun's 100 nearest.
The constants were chosen with seed 0; report another.
"""

import argparse
import re
import time

import numpy as np
from nltk.corpus import wordnet

import plsi
from benchmarks.common.tables import print_table
from plsi.corpus import Corpus

PAIRS, COUNTS, NEAREST, SHARED = 100, (100, 2000), 100, 5
PURE = 0.75


def nouns_of(thesaurus):
    """Common nouns, as WordNet sees them, that are neither rare nor among the commonest."""
    counts = thesaurus.frequencies
    return [
        word
        for word, count in zip(thesaurus.words, counts, strict=True)
        if COUNTS[0] <= count <= COUNTS[1] and word.isalpha() and word.islower()
        if {synset.pos() for synset in wordnet.synsets(word)} == {"n"}
    ]


def unrelated_pairs(thesaurus, seed, ratio):
    """Each noun with its nearest. The two nouns of a pair share few of those."""
    nouns = np.random.default_rng(seed).permutation(nouns_of(thesaurus)).tolist()
    nearest = {noun: {word for word, _ in thesaurus.similar(noun, NEAREST)} for noun in nouns}
    counts = dict(zip(thesaurus.words, thesaurus.frequencies.tolist(), strict=True))
    pairs = []
    while nouns and len(pairs) < PAIRS:
        one = nouns.pop()
        for other in nouns:
            if (
                1 / ratio <= counts[one] / counts[other] <= ratio
                and len(nearest[one] & nearest[other]) <= SHARED
            ):
                pairs.append({one: nearest[one], other: nearest[other]})
                nouns.remove(other)
                break
    return pairs


def merged_texts(corpus, thesaurus, pairs):
    spelt = {}
    for pair in pairs:
        for noun in pair:
            spelt |= {
                form.lower(): "".join(pair) + "s" * (form.lower() != noun) for form in thesaurus.forms[noun]
            }
    for document in corpus.documents():
        yield re.sub(
            r"[\w-]+", lambda word: spelt.get(word[0].lower(), word[0]), "\n\n".join(document.paragraphs)
        )


def comes_apart(groups, pair, before):
    def share_of_first(words):
        return np.mean([np.greater(*(before.similarity(noun, word) for noun in pair)) for word in words])

    shares = [share_of_first(known) for group in groups if (known := [one for one in group if one in before])]
    return bool(shares) and max(shares) >= PURE and min(shares) <= 1 - PURE


def comes_apart_strictly(groups, pair):
    return all(
        any(2 * len(near.intersection(group)) > len(group) for group in groups) for near in pair.values()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ratio", type=float, default=2, help="of the counts of a pair, at most")
    args = parser.parse_args()
    corpus = Corpus(args.text, parser="none")
    before = plsi.Thesaurus.build(corpus)
    pairs = unrelated_pairs(before, args.seed, args.ratio)
    after = plsi.Thesaurus.build(list(merged_texts(corpus, before, pairs)), parser="none")
    groups = [[sense.words for sense in after.senses("".join(pair))] for pair in pairs]
    apart = sum(comes_apart(*both, before) for both in zip(groups, pairs, strict=True))
    strictly = sum(map(comes_apart_strictly, groups, pairs))

    single = [noun for noun in nouns_of(before) if len(wordnet.synsets(noun)) == 1]
    start = time.perf_counter()
    whole = sum(len(before.senses(noun)) == 1 for noun in single)
    each = (time.perf_counter() - start) / len(single)
    print_table(
        ("pseudo-words that come apart", "strictly", "nouns of one synset that stay whole", "ms a word"),
        [(f"{apart} of {len(pairs)}", strictly, f"{whole} of {len(single)}", f"{1000 * each:.1f}")],
    )


if __name__ == "__main__":
    main()
