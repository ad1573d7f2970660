"""Guess parts of speech from the corpus alone.

A few hundred forms show their class plainly, by how often they follow a determiner and by their inflections.
What stands beside those tells the classes of the other forms, by EM, and then that of each token.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.annotation import UPOS
from plsi.corpus.stream.tokens import MARKERS, Tokens
from plsi.corpus.words import _tags
from plsi.corpus.words.usage import Usage
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel

Floats = NDArray[np.float32]
Sample = tuple[Integers, NDArray[np.int32]]  # where each type's tokens start, and the two types beside each

# Chosen against spaCy's tags on the English reference corpus.
NOUN, VERB, ADJECTIVE, ADVERB, NAME = range(5)
TAGS = np.array([UPOS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "ADV", "PROPN")])
PRIOR = np.array([0.55, 0.2, 0.15, 0.05, 0.05], np.float32)
SEED_USES = 5, 20  # that a form needs to be a seed, in a small corpus and in a large one
LEAST_SEEDS = 5  # of nouns and of verbs; with fewer, every word is taken for a noun
SURE = 0.85  # P(class | form) that makes a seed of it in the next round
SAMPLED = 100  # uses of each type
SHAPES = 512
ROUNDS, ITERATIONS = 2, 6
_UNKNOWN, _NUMBER = NAME + 1, NAME + 2


def _seeds(tokens: Tokens, word: NDArray[np.int32], usage: Usage, frequent: NDArray[np.bool_]) -> Integers:
    form = tokens.lower[tokens.form]
    nominal, before_content, uses = usage.nominal[form], usage.before_content[form], usage.uses[form]
    is_common_form = uses > 0.03 * np.bincount(word, tokens.count)[word]
    n_forms = np.bincount(word, tokens.count / uses.clip(1) * is_common_form)[word]
    seeds = np.select(
        [
            _is_name(tokens, usage),
            tokens.form != form,
            (nominal > 0.2) & (before_content < 0.5),
            (nominal > 0.2) & (before_content > 0.75),
            (nominal < 0.02) & (n_forms > 2.5),
            (nominal < 0.05) & (n_forms < 1.5) & (form == tokens.word),
        ],
        [NAME, _UNKNOWN, NOUN, ADJECTIVE, VERB, ADVERB],
        _UNKNOWN,
    )
    return np.where(frequent, seeds, _UNKNOWN)


def _is_name(tokens: Tokens, usage: Usage) -> NDArray[np.bool_]:
    form = tokens.lower[tokens.form]
    return (tokens.form != form) & (tokens.count - tokens.sentence_initial > 0.6 * usage.uses[form])


def _sample(tokens: Tokens, is_open: NDArray[np.bool_], n_threads: int) -> Sample:
    share = (is_open * SAMPLED / tokens.count.clip(SAMPLED)).astype(np.float32)
    drawn = in_parallel(lambda chunk: _tags.draw(tokens.stream, share, *chunk), tokens.chunks(), n_threads)
    return _tags.by_type(list(drawn), len(share))


def _fit(
    sample: Sample, seeds: Integers, shapes: NDArray[np.int32], n_threads: int
) -> tuple[Floats, Floats, Floats]:
    """P(class | type), P(shape before | class) and P(shape after | class)."""
    tables = _tags.count_shapes(*sample, shapes, seeds, SHAPES) + 0.5
    p_before, p_after = (tables / tables.sum(axis=1, keepdims=True)).astype(np.float32)
    prior = PRIOR * (np.bincount(seeds, minlength=_UNKNOWN)[:_UNKNOWN] > 0)
    return _tags.fit(*sample, shapes, prior, p_before, p_after, ITERATIONS, n_threads), p_before, p_after


def with_guessed_tags(
    tokens: Tokens, word: NDArray[np.int32], usage: Usage, n_threads: int
) -> tuple[Tokens, Integers]:
    """Tag the types that are X, splitting those of several classes. A writable stream is used up.

    `word` numbers each type's word, commonest first. Also returns the old type of each new one.
    """
    is_open, n_types = tokens.upos == UPOS.index("X"), len(word)
    is_open[:MARKERS] = False
    frequent = is_open & (tokens.count >= np.clip(tokens.n_words // 20_000, *SEED_USES))
    seeds, is_name = _seeds(tokens, word, usage, frequent), is_open & _is_name(tokens, usage)
    if min(np.count_nonzero(seeds == NOUN), np.count_nonzero(seeds == VERB)) < LEAST_SEEDS:
        return replace(tokens, upos=np.where(is_open, TAGS[NOUN], tokens.upos)), np.arange(n_types)

    sample, usual = _sample(tokens, is_open, n_threads), seeds
    closed_shapes = np.where(
        tokens.upos == UPOS.index("NUM"), _NUMBER, (word + _NUMBER + 1).clip(max=SHAPES - 1)
    )
    for _ in range(ROUNDS):
        shapes = np.where(is_open, usual, closed_shapes).astype(np.int32)
        p_class, p_before, p_after = _fit(sample, seeds, shapes, n_threads)
        usual = p_class.argmax(axis=1)
        seeds = np.where(frequent & (p_class[np.arange(n_types), usual] > SURE), usual, _UNKNOWN)

    # A capital within the sentence outweighs the neighbours, and without one there is no name.
    has_capital = tokens.form != tokens.lower[tokens.form]
    p_class[:, NOUN] += p_class[:, NAME] + has_capital * p_class[:, ADVERB]
    p_class[:, ADVERB] *= ~has_capital
    p_class[:, NAME] = 0
    p_class[is_name] = np.arange(len(TAGS)) == NAME
    usual = p_class.argmax(axis=1)
    p_class *= p_class >= 0.03

    split = np.flatnonzero(is_open & (tokens.count > 3))
    row, extra_class = np.nonzero((p_class[split] > 0) & (np.arange(len(TAGS)) != usual[split, None]))
    tagged = np.arange(n_types, dtype=np.int32)[:, None].repeat(len(TAGS), axis=1)
    tagged[split[row], extra_class] = n_types + np.arange(len(row))
    is_split, old = np.bincount(split[row], minlength=n_types) > 0, np.append(np.arange(n_types), split[row])

    retagged = tokens.stream.copy()

    def retag(chunk: tuple[int, int]) -> Integers:
        stream = retagged[chunk[0] : chunk[1] + 1]
        return _tags.retag(stream, is_split, shapes, p_class, p_before, p_after, tagged, len(row))

    # A table's words are in no stream, and keep their counts.
    count = np.pad(tokens.count, (0, len(extra_class)))
    count[n_types:] = sum(in_parallel(retag, tokens.chunks(), n_threads))
    np.subtract.at(count, old[n_types:], count[n_types:])
    upos = np.append(np.where(is_open, TAGS[usual], tokens.upos), TAGS[extra_class])
    return replace(
        tokens, stream=retagged, form=tokens.form[old], lemma=tokens.lemma[old], upos=upos, count=count
    ), old
