"""Fit the weights of the default recipe's ranker to WordNet, on pairs of words from half 0.

    python -m benchmarks default_weights REFERENCE VECTORS

REFERENCE holds text/ and parsed/ (see prepare_reference), and VECTORS is any file of English word vectors.
It needs the encoder extra, and rewrites screen.npz and final.npz in src/plsi/thesaurus/ranker.
"""

import argparse
import re
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.packaged.planted import write_planted
from benchmarks.packaged.renaming import choose_names, write_renamed
from plsi.corpus import Corpus
from plsi.encoder import ENGLISH_ENCODER, Encoder
from plsi.errors import InputError, PlsiWarning
from plsi.evaluation import half_of
from plsi.evaluation.wordnet import WordNetGold
from plsi.model.series import FitSeries
from plsi.thesaurus import ranker
from plsi.thesaurus.building import Build
from plsi.thesaurus.indexing import IndexedText, count_contexts
from plsi.thesaurus.outside.encoder import encode_words
from plsi.thesaurus.outside.vectors import read_vectors
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.ranker.fitting import Lesson, fit_perceptron
from plsi.thesaurus.ranker.perceptron import Label, features
from plsi.thesaurus.ranker.ranking import BY_SPELLING, IN_TEXT, all_signals, first_signals, screen
from plsi.thesaurus.recipes.recipe import BuildJob
from plsi.thesaurus.signals import pretrained

# These parts and the whole are read with a parser and without, so that the weights suit any size and field.
CORPORA = "brown", "reuters", "abc", "state_union"
# The default encoder is ten times slower, and serves only for the whole parsed corpus.
QUICK_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_WORDS = 9000  # corpora with fewer also get an encoder and vectors at once
SMALL = 1, 6  # shards of each are corpora too
PLANTED, PLANTED_PAIRS = 120, 600
UNRELATED_KEPT = 0.25  # of the unrelated pairs, which then weigh more
# That WordNet lacks a word says little against its pairs, and a field's own words are those that it lacks.
UNKNOWN_TRUST = 0.3


class Labelled(NamedTuple):
    pairs: np.ndarray
    labels: np.ndarray
    trust: np.ndarray | float = 1.0


def labels_of(indexed: IndexedText, pairs: Pairs, meanings: Mapping[str, str] = {}) -> Labelled:
    """The pairs of two words of half 0. A second name counts as the word that it means."""
    words = [meanings.get(word, word) for word in indexed.headwords.spellings]
    in_half = np.array([half_of(word) == 0 for word in words])
    chosen = np.flatnonzero(in_half[pairs.first] & in_half[pairs.second])
    first, second = pairs.first[chosen], pairs.second[chosen]
    found, is_known = np.zeros((len(Label), len(chosen)), bool), np.zeros(len(words), bool)
    # Without a tagger, adjectives and adverbs are among the nouns.
    groups = {"NOUN": 0, "VERB": 1} | (
        {"ADJ": 0, "ADV": 0} if indexed.headwords.words.guessed else {"ADJ": 2}
    )
    for pos, group in groups.items():
        members = np.flatnonzero(in_half & (indexed.pos == group))
        gold = WordNetGold([words[at] for at in members], pos)
        own = np.flatnonzero(indexed.pos[first] == group)
        is_known[members] |= gold.known
        if len(own):
            one, other = np.searchsorted(members, first[own]), np.searchsorted(members, second[own])
            grades = gold.grades(one, other)
            found[Label.SYNONYM, own] |= grades == 1
            found[Label.SIBLING, own] |= grades == 0.5
            found[Label.BROADER_OR_NARROWER, own] |= gold.broader(one, other) | gold.broader(other, one)
            found[Label.OPPOSITE, own] |= gold.opposites(one, other)
    order = [Label.OPPOSITE, Label.SYNONYM, Label.BROADER_OR_NARROWER, Label.SIBLING]
    is_plain = np.array([bool(re.fullmatch(r"[a-z][a-z -]{2,}", word)) for word in words])
    is_open = is_plain[first] & is_plain[second] & ~(is_known[first] & is_known[second])
    labels = np.select(found[order], order, Label.UNRELATED).astype(np.int8)
    return Labelled(chosen, labels, np.where(is_open, UNKNOWN_TRUST, 1))


def planted_labels(groups: dict[str, int], indexed: IndexedText, pairs: Pairs) -> Labelled:
    """Two words of one group are synonyms or siblings, at random."""
    group = np.array([groups.get(word, -1 - at) for at, word in enumerate(indexed.headwords.spellings)])
    chosen = np.random.default_rng(0).permutation(len(pairs))[:PLANTED_PAIRS]
    related = np.where(chosen % 2, Label.SYNONYM, Label.SIBLING)
    return Labelled(chosen, (related * (group[pairs.first] == group[pairs.second])[chosen]).astype(np.int8))


class Proposed(NamedTuple):
    indexed: IndexedText
    pairs: Pairs
    signals: dict
    labels_of: Callable
    job: BuildJob

    def lesson(self, pairs: Pairs, signals: dict) -> Lesson:
        chosen, labels, trust = self.labels_of(self.indexed, pairs)
        related = labels != Label.UNRELATED
        kept = related | (np.random.default_rng(len(pairs)).random(len(labels)) < UNRELATED_KEPT)
        found = {
            name: values.astype(np.float16) for name, values in features(signals, pairs, chosen[kept]).items()
        }
        weights = trust * np.where(related, 1, 1 / UNRELATED_KEPT)
        return Lesson(found, labels[kept], weights[kept].astype(np.float32))


def builds(
    corpus: Corpus, labels: Callable, outside: Sequence[Callable] = (), **options
) -> Iterator[Proposed]:
    """From the corpus alone, and with each kind of `outside` evidence."""
    _, recipe, job = Build.of(corpus, "default", options, 0, None, False, FitSeries())
    indexed = recipe.index(job)
    counted = count_contexts(indexed, recipe.kinds, None)
    spaces = recipe.spaces(indexed, counted, job)[0]
    more_spaces = [one(indexed) for one in outside]
    both = [more_spaces[0] | more_spaces[-1]] if indexed.n_entries < SMALL_WORDS and len(outside) > 1 else []
    for more in ({}, *more_spaces, *both):
        yield Proposed(indexed, *first_signals(indexed, spaces | more), labels, job)


def encoder_spaces(name: str) -> Callable:
    encoder = Encoder(name, "en")
    return lambda indexed: pretrained.spaces(
        "encoder", encode_words(encoder, indexed.headwords.spellings, indexed.pos.tolist(), "en")
    )


def all_builds(args: argparse.Namespace) -> Iterator[Proposed]:
    def vectors(indexed: IndexedText) -> dict:
        return pretrained.spaces("vectors", read_vectors(args.vectors, indexed.headwords.spellings))

    quick, parsed, text = encoder_spaces(QUICK_ENCODER), args.reference / "parsed", args.reference / "text"
    yield from builds(Corpus(parsed), labels_of, [encoder_spaces(ENGLISH_ENCODER), vectors])
    yield from builds(Corpus(text, parser="none"), labels_of, [quick, vectors])
    for name in CORPORA:
        names = choose_names(parsed / name)
        labels = partial(labels_of, meanings={second: word for word, second in names.items()})
        with tempfile.TemporaryDirectory() as folder:
            for copy in write_renamed(parsed / name, text / f"{name}.jsonl", Path(folder), names):
                yield from builds(Corpus(copy, parser="none"), labels, [quick, vectors])
        for size in SMALL:
            shards = sorted((parsed / name).glob("*.conllu"))[-size:]
            yield from builds(Corpus(shards), labels_of, [quick])
    for seed in range(PLANTED):
        with tempfile.TemporaryDirectory() as folder, suppress(InputError):
            path, groups = write_planted(Path(folder), seed)
            yield from builds(
                Corpus(path, parser="none", lang="en"), partial(planted_labels, groups), repeats=seed % 5 < 2
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reference", type=Path)
    parser.add_argument("vectors", type=Path)
    args, folder = parser.parse_args(), Path(ranker.__file__).parent
    warnings.simplefilter("ignore", PlsiWarning)
    proposed = list(all_builds(args))
    screening = fit_perceptron([one.lesson(one.pairs, one.signals) for one in proposed], (32,), 10_000)
    np.savez(folder / "screen.npz", **screening.arrays())
    lessons = []
    while proposed:
        build = proposed.pop()
        screened = screen(build.pairs, build.signals, None, screening, build.job.n_threads)
        lessons.append(build.lesson(screened.pairs, all_signals(build.indexed, screened, build.job)))
    final = fit_perceptron(lessons, (48, 24), 25_000, [(*IN_TEXT, "patterns"), BY_SPELLING], members=4)
    np.savez(folder / "final.npz", **final.arrays())


if __name__ == "__main__":
    main()
