"""The default recipe: an ensemble of PLSI fits on rich contexts, checked against first-order evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.corpus import KINDS, Corpus, Counts
from plsi.corpus.contexts import links_of
from plsi.errors import whole_number
from plsi.model.fitted import Model
from plsi.model.fitting import check_settings
from plsi.thesaurus.default import signals
from plsi.thesaurus.default.blend import WEIGHTS, blend
from plsi.thesaurus.default.ensemble import fit_ensemble
from plsi.thesaurus.default.pairs import Pairs
from plsi.thesaurus.default.text import Sample, Text
from plsi.thesaurus.dense import DenseScorer
from plsi.thesaurus.recipe import MAX_RUNS, Job, Learnt, Recipe, frequent
from plsi.thesaurus.scorer import Floats

MAX_WORDS = 200_000  # under the automatic threshold
_SEARCHED_RUNS = 3


class Material(NamedTuple):
    """What the corpus says of the headwords."""

    counts: Counts  # in the contexts that are frequent enough for PLSI
    by_word: Any  # words x contexts, with the rare contexts too
    text: Text | None
    thresholds: dict[str, int]

    def heads(self) -> NDArray[np.int64]:
        """The position of each term's head, or -1."""
        position = {word: at for at, word in enumerate(self.counts.words)}
        return np.array([position.get(self.counts.heads.get(word, ""), -1) for word in self.counts.words])

    def in_text(self) -> NDArray[np.bool_]:
        return self.text.covers() if self.text else np.zeros(len(self.counts.words), bool)

    def spellings(self) -> list[str]:
        """Terms get none: that two of them share a word says little."""
        return ["" if " " in word or word in self.counts.heads else word for word in self.counts.words]


class Comparison(NamedTuple):
    pairs: Pairs
    signals: signals.Signals
    vectors: Floats
    model: Model


@dataclass(frozen=True, kw_only=True)
class Default(Recipe):
    """An option that is None follows the corpus."""

    k: int | None = None
    beta: float | str | None = None
    runs: int = 8
    threshold: int | None = None
    context_threshold: int | None = None
    kinds: Sequence[str] = KINDS
    pronouns: bool = False
    terms: bool = True

    def __post_init__(self) -> None:
        check_settings(1 if self.k is None else self.k, 1 if self.beta is None else self.beta, 0, 1, 0, True)
        whole_number("runs", self.runs, 1, MAX_RUNS)
        for name in ("threshold", "context_threshold"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)
        links_of(self.kinds)

    def gather(self, job: Job) -> Material:
        sample = Sample(job.source.vocabulary) if isinstance(job.source, Corpus) else None
        counts = job.count(
            self.kinds, terms=self.terms, pronouns=self.pronouns, on_batch=sample and sample.add
        )
        totals = np.sort(counts.matrix.sum(axis=0))[::-1]
        least = max(1, round(totals.sum() ** 0.25 / 4))
        threshold = self.threshold or max(least, int(totals[MAX_WORDS:].max(initial=0)) + 1)
        context_threshold = self.context_threshold or min(least, threshold) * 3 // 2
        kept = frequent(counts, threshold, context_threshold)
        position = {word: at for at, word in enumerate(counts.words)}
        matrix = counts.matrix[:, [position[word] for word in kept.words]]
        by_word = matrix[matrix.sum(axis=1) >= min(2, context_threshold)].T.tocsr().astype(np.float32)
        text = Text(sample, kept.words) if sample and sample.batches else None
        return Material(kept, by_word, text, {"threshold": threshold, "context_threshold": context_threshold})

    def compare(self, material: Material, job: Job) -> Comparison:
        matrix, n_threads = material.counts.matrix, job.n_threads
        contexts, letters = signals.weighted(material.by_word), signals.spelling(material.spellings())
        k = min(self.k or int(np.clip(matrix.nnz**0.5 // 64 * 16, 8, 256)), matrix.shape[1])
        model, runs = fit_ensemble(matrix, contexts, k, self.beta or 0.8, self.runs, job)
        classes = DenseScorer.of([np.hstack(runs[:_SEARCHED_RUNS])])
        # A term's counts are part of its head's, so their likeness would prove nothing.
        pairs = signals.propose(classes, {contexts: 50, letters: 8}, material.heads(), n_threads)
        found = signals.class_signals(runs, pairs, n_threads)
        found |= signals.count_signals(material.by_word, contexts, letters, pairs, n_threads)
        if material.text:
            found |= signals.text_signals(material.text, pairs, n_threads)
        return Comparison(pairs, found, runs[0], model)

    def learn(self, job: Job) -> Learnt:
        material = self.gather(job)
        pairs, found, vectors, model = self.compare(material, job)
        scorer = blend(pairs, found, material.in_text(), vectors, WEIGHTS, job.n_threads)
        return Learnt(
            material.counts, scorer, model, {**material.thresholds, "k": model.k, "beta": model.beta}
        )
