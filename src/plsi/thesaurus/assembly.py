"""Make a thesaurus of what a recipe has learnt."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from plsi.corpus import Counts
from plsi.corpus.contexts import links_of
from plsi.corpus.stream.examples import NO_EXAMPLE
from plsi.matrix.rows import level, offsets, row_of_entries
from plsi.runtime.memory import release_freed
from plsi.similarity.lists import among_largest
from plsi.thesaurus.evidence import Evidence, Examples
from plsi.thesaurus.listing import listing
from plsi.thesaurus.recipes.recipe import RecipeResult
from plsi.thesaurus.signals.signal import by_word
from plsi.thesaurus.thesaurus import Thesaurus

# So many contexts in all get a sentence, each word's most telling first; and at least so many of each word.
QUOTED, LEAST_QUOTED = 600_000, 6


def assemble(result: RecipeResult, meta: Mapping[str, Any], examples: bool, n_threads: int) -> Thesaurus:
    release_freed()
    lexicon, entries, forms = listing(result.headwords, result.pos, result.rare)
    evidence = _evidence(result.counts, n_threads)
    if examples:
        evidence.examples = _examples(evidence, result.counts, n_threads)
    return Thesaurus(
        lexicon,
        result.scorer,
        meta,
        evidence=evidence,
        classes=result.classes,
        forms=forms,
        entries=entries,
        relations=result.relations,
    )


def _unsampled(counts: Counts) -> Any:
    """Scaled up to all of each word's occurrences."""
    matrix = counts.matrix.astype(np.float32)
    if (sampled := counts.headwords.sampled) is not None:
        matrix.data = np.rint(matrix.data / sampled[counts.columns].astype(np.float32).take(matrix.indices))
    return matrix


def _evidence(counts: list[Counts], n_threads: int) -> Evidence:
    counted = by_word(sparse.vstack([_unsampled(one) for one in counts], "csr"), n_threads)
    contexts = counts[0].rows
    joined = np.flatnonzero(np.isin(contexts.relation, links_of("conjunct")))
    conjuncts = dict(zip(joined.tolist(), contexts.spell(contexts.word[joined]), strict=True))
    return Evidence(counted, [label for one in counts for label in one.contexts], conjuncts=conjuncts)


def _examples(evidence: Evidence, counts: list[Counts], n_threads: int) -> Examples:
    counted = evidence.counts
    most = max(LEAST_QUOTED, level(np.diff(counted.indptr), QUOTED))
    quoted = np.flatnonzero(among_largest(counted.indptr, evidence.strengths(), most, n_threads))
    contexts, words = counted.indices[quoted], row_of_entries(counted)[quoted]
    codes = np.full(counted.nnz, NO_EXAMPLE)
    for one, start in zip(counts, offsets([one.matrix.shape[0] for one in counts]), strict=False):
        own = (start <= contexts) & (contexts < start + one.matrix.shape[0])
        codes[quoted[own]] = one.example_codes(contexts[own] - start, words[own])
    quoted = quoted[codes[quoted] != NO_EXAMPLE]
    distinct, which = np.unique(codes[quoted], return_inverse=True)
    chosen = np.full(counted.nnz, -1, np.int32)
    chosen[quoted] = which
    return Examples.of(counts[0].headwords.words.tokens.examples.texts(distinct), chosen)
