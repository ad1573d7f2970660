"""Make a thesaurus of what a recipe has learnt."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from plsi.addresses import listable
from plsi.corpus import Counts
from plsi.corpus.contexts import links_of
from plsi.corpus.counting.examples import NO_EXAMPLE
from plsi.lexicon import Lexicon
from plsi.matrix.csr import Csr
from plsi.matrix.rows import level, offsets, row_of_entries
from plsi.similarity.entries import Entries
from plsi.similarity.lists import among_largest
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence, Examples
from plsi.thesaurus.recipes.recipe import Learnt
from plsi.thesaurus.thesaurus import Thesaurus

# So many contexts in all get a sentence, each word's most telling first; and at least so many of each word.
QUOTED, LEAST_QUOTED = 600_000, 6


def assemble(learnt: Learnt, meta: Mapping[str, Any], examples: bool, n_threads: int) -> Thesaurus:
    headwords, spellings = learnt.headwords, learnt.headwords.spellings
    words = list(dict.fromkeys(spellings))
    word_of = dict(zip(words, range(len(words)), strict=True))
    word = np.array([word_of[spelling] for spelling in spellings], np.int32)
    pos = np.zeros(len(word), np.uint8) if learnt.pos is None else learnt.pos.astype(np.uint8)
    entries = Entries(
        word,
        pos,
        headwords.counts,
        "nouns" if learnt.pos is None else "guessed" if headwords.words.guessed else "tagged",
    )

    evidence = _evidence(learnt.counts, n_threads)
    if examples:
        evidence.examples = _examples(evidence, learnt.counts, n_threads)
    classes = None
    if learnt.model:
        labelled = replace(learnt.model, row_labels=evidence.contexts, col_labels=spellings)
        classes = LatentClasses.of(labelled, np.arange(len(spellings)))

    forms: dict[str, list[str]] = {}
    for spelling, own in zip(spellings, headwords.forms(), strict=True):
        forms[spelling] = list(dict.fromkeys([*forms.get(spelling, ()), *own]))
    # A form of two words, such as "leaves", goes to the commoner.
    aliases = {
        form: words[at]
        for at in reversed(range(len(words)))
        for form in forms[words[at]]
        if form not in word_of
    }
    lexicon = Lexicon(words, rare=listable(learnt.rare), aliases=aliases)
    return Thesaurus(
        lexicon,
        learnt.scorer,
        meta,
        evidence=evidence,
        classes=classes,
        forms=forms,
        entries=entries,
        relations=learnt.relations,
    )


def _evidence(counts: list[Counts], n_threads: int) -> Evidence:
    matrix = sparse.vstack([one.matrix for one in counts], "csr", np.float32)
    by_word = Csr(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data,
        matrix.shape[1],
    ).transposed(n_threads)
    if (sampled := counts[0].headwords.sampled) is not None:
        by_word.data[:] = np.rint(by_word.data / sampled.astype(np.float32).repeat(np.diff(by_word.indptr)))
    contexts = counts[0].rows
    joined = np.flatnonzero(np.isin(contexts.relation, links_of("conjunct")))
    conjuncts = dict(zip(joined.tolist(), contexts.spell(contexts.word[joined]), strict=True))
    return Evidence(by_word, [label for one in counts for label in one.contexts], conjuncts=conjuncts)


def _examples(evidence: Evidence, counts: list[Counts], n_threads: int) -> Examples:
    by_word = evidence.counts
    most = max(LEAST_QUOTED, level(np.diff(by_word.indptr), QUOTED))
    quoted = np.flatnonzero(among_largest(by_word.indptr, evidence.strengths(), most, n_threads))
    contexts, words = by_word.indices[quoted], row_of_entries(by_word)[quoted]
    codes = np.full(by_word.nnz, NO_EXAMPLE)
    for one, start in zip(counts, offsets([one.matrix.shape[0] for one in counts]), strict=False):
        own = (start <= contexts) & (contexts < start + one.matrix.shape[0])
        codes[quoted[own]] = one.example_codes(contexts[own] - start, words[own])
    quoted = quoted[codes[quoted] != NO_EXAMPLE]
    distinct, which = np.unique(codes[quoted], return_inverse=True)
    chosen = np.full(by_word.nnz, -1, np.int32)
    chosen[quoted] = which
    return Examples.of(counts[0].headwords.words.tokens.examples.texts(distinct), chosen)
