"""The default recipe: an ensemble of PLSI fits on rich contexts, checked against first-order evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plsi.corpus import KINDS, Corpus
from plsi.corpus.contexts import kinds_of
from plsi.corpus.counting.tokens import TokenWriter
from plsi.errors import whole_number
from plsi.model.fitted import Model
from plsi.model.fitting import check_settings
from plsi.similarity.dense import DenseScorer
from plsi.similarity.scorer import Floats
from plsi.thesaurus.ensemble import fit_ensemble
from plsi.thesaurus.material import Material
from plsi.thesaurus.pairs import Pairs, propose
from plsi.thesaurus.ranker import Weights, blend
from plsi.thesaurus.recipes.recipe import MAX_RUNS, Job, Learnt, Recipe
from plsi.thesaurus.signals import classes, contexts, spelling, text
from plsi.thesaurus.signals.signal import Signal, weighted

_SEARCHED_RUNS = 3


class Comparison(NamedTuple):
    pairs: Pairs
    signals: dict[str, Signal]
    vectors: Floats
    model: Model


@dataclass(frozen=True, kw_only=True)
class Default(Recipe):
    """An option that is None follows the corpus."""

    k: int | None = None
    beta: float | str | None = None
    runs: int = 12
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
        object.__setattr__(self, "kinds", kinds_of(self.kinds))

    def gather(self, job: Job) -> Material:
        writer = TokenWriter(job.source.vocabulary) if isinstance(job.source, Corpus) else None
        counts = job.count(
            self.kinds, terms=self.terms, pronouns=self.pronouns, on_batch=writer and writer.add
        )
        return Material.of(
            counts, writer.finish() if writer else None, self.threshold, self.context_threshold
        )

    def compare(self, material: Material, job: Job) -> Comparison:
        damped, n_threads = material.damped(), job.n_threads
        by_context = weighted(material.by_word, material.importance)
        letters = spelling.spelling(material.spellings())
        # Fewer counts bear fewer classes, and need more tempering.
        k = self.k or int(np.clip(damped.nnz**0.5 // 64 * 16, 8, 256))
        beta = self.beta or round(float(np.clip(0.8 + np.log(damped.nnz / 1e6) / 40, 0.76, 0.82)), 2)
        model, runs = fit_ensemble(damped, by_context, k, beta, self.runs, job)
        by_class = DenseScorer.of([np.hstack(runs[:_SEARCHED_RUNS])])
        # A term's counts are part of its head's, so their likeness would prove nothing.
        pairs = propose(by_class, by_context, letters, material.heads(), n_threads)
        found = {
            "classes": classes.measure(runs, pairs, n_threads),
            "contexts": contexts.measure(material.by_word, by_context, pairs, n_threads),
            "spelling": spelling.measure(letters, pairs, n_threads),
        }
        if material.text:
            found["text"] = text.measure(material.text, pairs, job)
        return Comparison(pairs, found, runs[0], model)

    def learn(self, job: Job) -> Learnt:
        material = self.gather(job)
        pairs, found, vectors, model = self.compare(material, job)
        scorer = blend(pairs, found, vectors, Weights.packaged(), job.n_threads)
        return Learnt(
            material.counts, scorer, model, {**material.thresholds, "k": model.k, "beta": model.beta}
        )
