"""From the evidence of any texts to their topics. A short text has one topic, and a long one a mixture."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, only, row_of_entries, take_rows
from plsi.model import inference, linear
from plsi.model.backend import MIN_BETA, Floats
from plsi.runtime import kernels
from plsi.topics.counting.evidence import Evidence, csr_members, damped, read_csr, row_sums, weighted
from plsi.topics.fit.clustering import CLOSENESS, SIZE_POWER, Labels

NO_TOPIC = -1
MIXTURE_BETA = 0.9  # at least. The beta that suits the topics spreads a document thinly over all of them
_SHORT, _LONG = 12, 40  # content words: between them, a text passes from one topic to a mixture
_TEMPERATURE = 0.25  # of the posterior
_MISFIT = 0.65  # of the usual typicality
_BLOCK = 1 << 21  # values of the mixtures at a time


class Prediction(NamedTuple):
    mixtures: Floats  # (texts, k)
    topic: Labels  # the largest, or NO_TOPIC
    confidence: Floats
    typicality: Floats  # 1 for the median of the fitted texts


def singleness(lengths: NDArray[np.float64]) -> Floats:
    """How far a text of so many content words has one topic, from 1 to 0."""
    return np.interp(lengths, (_SHORT, _LONG), (1, 0)).astype(np.float32)


def lead(mixtures: Floats) -> Floats:
    """How clearly each text's largest topic is ahead of its second."""
    second, first = np.partition(np.pad(mixtures, [(0, 0), (1, 0)]), -2, axis=1)[:, -2:].T
    return np.log1p(np.log(first / np.maximum(second, first * 1e-30)))


def logistic(values: NDArray[Any]) -> NDArray[Any]:
    return (1 + np.tanh(values / 2)) / 2


@dataclass(frozen=True)
class SingleTopics:
    """The model in which a text has one topic."""

    weights: Floats  # of the features
    smoothing: Floats  # is added to the counts of each feature
    counts: Csr  # topics x features: the weighted sums of their texts
    sizes: Floats  # the topics' numbers of texts
    origin: Floats  # the mean of the encoder's vectors
    centres: Floats  # (topics, dimensions), as directions from there

    @cached_property
    def _dense(self) -> Floats:
        counts = np.zeros(self.counts.shape[::-1], np.float32)
        counts[self.counts.indices, row_of_entries(self.counts)] = self.counts.data
        return counts

    @cached_property
    def _log_likelihoods(self) -> Floats:
        smoothed = self._dense + self.smoothing[:, None]
        return linear.in_vectors(np.log(smoothed / smoothed.sum(axis=0)))

    @cached_property
    def _lifts(self) -> Floats:
        """P(w|z) / P(w)"""
        p_z_given_word = self._dense / (self._dense.sum(axis=1, keepdims=True) + np.float32(1e-30))
        totals = self._dense.sum(axis=0) + np.float32(1e-9)
        return linear.in_vectors(p_z_given_word / (totals / totals.sum()))

    @cached_property
    def _importance(self) -> Floats:
        """The weights, in which a feature that no topic has counts as much as the median one."""
        is_known = self._dense.any(axis=1)
        usual = np.median(self.weights[is_known]) if is_known.any() else 1
        return np.where(is_known, self.weights, np.float32(usual))

    def cosines(self, evidence: Evidence, n_threads: int) -> Floats:
        return linear.inner_products(evidence.directions(self.origin), self.centres, n_threads)

    def posterior(self, evidence: Evidence, n_threads: int) -> Floats:
        rows = weighted(damped(evidence.features), self.weights)
        scores = linear.multiply(rows, self._log_likelihoods, n_threads)[:, : len(self.sizes)]
        scores += SIZE_POWER * np.log1p(self.sizes)
        if self.centres.size:
            scores += CLOSENESS * self.cosines(evidence, n_threads)
        scores -= scores.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(scores / _TEMPERATURE, -50))
        return odds / odds.sum(axis=1, keepdims=True)

    def support(self, evidence: Evidence, mixtures: Floats, n_threads: int) -> Floats:
        """(texts, 1 or 2): the share of each text that is at home in its topics, and its vector's cosine."""
        features = evidence.features
        lifts = np.empty(features.nnz, np.float32)
        kernels.clusters.predict(features, linear.in_vectors(mixtures), self._lifts, lifts)
        importance = features.data * self._importance.take(features.indices)
        at_home = row_sums(features, importance * lifts / (1 + lifts))
        found = [at_home / (row_sums(features, importance) + 1e-30)]
        if self.centres.size:
            found.append(np.einsum("dz,dz->d", mixtures, self.cosines(evidence, n_threads)))
        return np.column_stack(found).astype(np.float32)


@dataclass(frozen=True)
class Classifier:
    """Topics as they were fitted, before any edit. Those of release 0.2.0 have only the first three parts."""

    p_word_given_topic: Floats
    p_topic: Floats
    beta: float
    word_weights: Floats | None = None
    single: SingleTopics | None = None
    usual_support: Floats | None = None  # the median of each of its columns
    calibration: Floats | None = None  # the log-odds of the confidence: of each topic, and then of the lead

    @property
    def k(self) -> int:
        return len(self.p_topic)

    def in_order(self, order: Integers) -> "Classifier":
        assert self.single
        assert self.calibration is not None
        counts, sizes, centres = self.single.counts, self.single.sizes, self.single.centres
        return replace(
            self,
            p_word_given_topic=self.p_word_given_topic[order],
            p_topic=self.p_topic[order],
            single=replace(
                self.single, counts=take_rows(counts, order), sizes=sizes[order], centres=centres[order]
            ),
            calibration=self.calibration[np.append(order, [-1])],
        )

    def _folded_in(self, words: Csr, n_threads: int) -> Floats:
        if self.word_weights is not None:
            words = replace(words, data=words.data * self.word_weights.take(words.indices))
        return inference.fold_in(
            words, self.p_word_given_topic, self.p_topic, self.beta, 500, 1e-4, n_threads
        )

    def mixtures_and_support(self, evidence: Evidence, n_threads: int) -> tuple[Floats, Floats]:
        assert self.single
        mixtures = likely = self.single.posterior(evidence, n_threads)
        share = singleness(evidence.lengths)[:, None]
        if (share < 1).any():
            long_texts = only(evidence.words, np.repeat(share < 1, np.diff(evidence.words.indptr)))
            mixtures = share * likely + (1 - share) * self._folded_in(long_texts, n_threads)
            # A long text is at home in its own cluster too, though its mixture may have little of that.
            likely = (likely + mixtures) / 2
        return mixtures, self.single.support(evidence, likely, n_threads)

    def _predict_block(self, evidence: Evidence, n_threads: int) -> Prediction:
        has_words = ~evidence.is_blank
        if self.usual_support is None or self.calibration is None:
            mixtures = self._folded_in(evidence.words, n_threads)
            confidence, typicality, fits = mixtures.max(axis=1), mixtures.max(axis=1), has_words
        else:
            mixtures, support = self.mixtures_and_support(evidence, n_threads)
            log_odds = self.calibration[mixtures.argmax(axis=1)] + self.calibration[-1] * lead(mixtures)
            confidence, typicality = logistic(log_odds), (support / self.usual_support).mean(axis=1)
            fits = has_words & (typicality >= _MISFIT)
        topic = np.where(fits, mixtures.argmax(axis=1), NO_TOPIC).astype(np.int32)
        return Prediction(mixtures, topic, confidence * fits, typicality * has_words)

    def predict(self, evidence: Evidence, n_threads: int) -> Prediction:
        n, step = len(evidence), max(1, _BLOCK // max(self.k, evidence.vectors.shape[1], 32))
        found = Prediction(
            np.empty((n, self.k), np.float32), np.empty(n, np.int32), *np.empty((2, n), np.float32)
        )
        for start in range(0, n, step):
            block = evidence.take(np.arange(start, min(n, start + step)))
            for whole, part in zip(found, self._predict_block(block, n_threads), strict=True):
                whole[start : start + step] = part
        return found

    def members(self, prefix: str) -> dict[str, Any]:
        members = {name: getattr(self, name) for name in ("p_word_given_topic", "p_topic", "beta")}
        if self.single:
            members |= {name: getattr(self, name) for name in _ARRAYS}
            members |= {name: getattr(self.single, name) for name in _SINGLE_ARRAYS}
            members |= csr_members("counts/", self.single.counts)
        return {prefix + name: value for name, value in members.items()}

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str, n_words: int) -> "Classifier":
        def array(name: str, *shape: int) -> Floats:
            values = archive.array(prefix + name, np.float32)
            if (shape and values.shape != shape) or not np.isfinite(values).all():
                raise ValueError(f"{prefix}{name} does not fit the topics")
            return values

        k, beta = len(array("p_topic")), archive.json(f"{prefix}beta", float)
        if not (k and MIN_BETA <= beta <= 1):
            raise ValueError(f"{prefix} holds no topics")
        plain = cls(array("p_word_given_topic", k, n_words), array("p_topic", k), beta)
        if f"{prefix}weights" not in archive:
            return plain
        n_features, dimensions = len(array("weights")), len(array("origin"))
        counts = read_csr(archive, f"{prefix}counts/", n_features)
        if counts.shape[0] != k:
            raise ValueError(f"{prefix}counts does not fit the topics")
        single = SingleTopics(
            array("weights", n_features),
            array("smoothing", n_features),
            counts,
            array("sizes", k),
            array("origin", dimensions),
            array("centres", k, dimensions),
        )
        return replace(
            plain,
            word_weights=array("word_weights", n_words),
            single=single,
            usual_support=array("usual_support", 2 if dimensions else 1),
            calibration=array("calibration", k + 1),
        )


_ARRAYS = ("word_weights", "usual_support", "calibration")
_SINGLE_ARRAYS = ("weights", "smoothing", "sizes", "origin", "centres")
