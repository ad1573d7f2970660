"""From evidence to topics (docs/method/topics.md)."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.corpus.counting.documents import COPIED_WORDS
from plsi.errors import InputError, PlsiWarning, real_number, whole_number
from plsi.matrix.convert import as_csr
from plsi.matrix.csr import Csr
from plsi.matrix.rows import Integers, column_totals, row_of_entries, take_rows
from plsi.model.backend import MIN_BETA, Floats
from plsi.model.fitted import Model
from plsi.model.fitting import fit
from plsi.runtime.threads import resolve_threads
from plsi.topics.counting.evidence import UNKNOWN, Evidence, damped, is_repeat, row_sums, weighted, without
from plsi.topics.fit.choice import choose_k
from plsi.topics.fit.classifier import MIXTURE_BETA, Classifier, SingleTopics, lead, logistic, singleness
from plsi.topics.fit.clustering import (
    Labels,
    Runs,
    Texts,
    centres_of,
    cluster_counts,
    information,
    inverse_frequencies,
    smoothing_of,
)
from plsi.topics.fit.consensus import consensus, independent_runs, renumbered
from plsi.topics.fit.solution import Solution

MAX_K = 2000
_BETA = 0.8
_PULL = 10  # times a seed's weight in a text, is added to its log-likelihood in the seed's topic
_ANCHOR = 0.2  # So much of a long text counts for its cluster, or PLSI would drift away from the clusters.
_MOST_SUBTOPICS, _TEXTS_PER_SUBTOPIC = 8, 30
# The non-zeros of the samples: to choose k, to find the clusters, and to count the topics' words.
_K_SAMPLE, _CLUSTER_SAMPLE, _WORD_SAMPLE = 200_000, 1_000_000, 8_000_000
_TEXTS_PER_TOPIC = 20  # that a sample has at least
_BLOCK = 1 << 12  # texts at a time


@dataclass(frozen=True)
class Fitter:
    """How topics are fitted. The options are those of `Topics.build`."""

    beta: float | str = "auto"
    weighting: bool = True
    seed: int = 0
    n_threads: int = field(default_factory=resolve_threads)
    device: str = "cpu"
    progress: bool | None = False

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0)
        if self.beta != "auto":
            real_number("beta", self.beta, MIN_BETA, 1)

    def fit(
        self,
        documents: Evidence,
        k: int | str = "auto",
        passages: Evidence | None = None,
        seeds: Sequence[Sequence[int]] = (),
        start: Labels | None = None,
        most: int = MAX_K,
    ) -> Solution:
        """Topics learnt from the `passages`, which by default are the `documents`.

        The first have the words `seeds`, and the others come largest first. With a topic for each passage to
        `start` from, they keep those numbers. A k that is chosen is at `most` so large.
        """
        passages = documents if passages is None else passages
        rows, k_search = learnable(passages), list[tuple[int, float]]()
        _check_size(passages, rows, len(seeds) if isinstance(k, str) else k)
        runner = Runs(self.seed, self.n_threads, self.progress)
        if isinstance(k, str):
            sample = passages.take(self._sample(passages, rows, _K_SAMPLE, 100))
            n_distinct = int(np.count_nonzero(~is_repeat(sample.features)))
            most = min(most, n_distinct, passages.features.n_columns - 1)
            k, k_search = choose_k(_texts(sample, seeds), most, runner)

        clustered = self._sample(passages, rows, _CLUSTER_SAMPLE, k)
        sample = passages.take(clustered)
        runs = independent_runs(_texts(sample, seeds), k, None if start is None else start[clustered], runner)
        agreed, *halves = (consensus(some, k, len(seeds)) for some in (runs, runs[::2], runs[1::2]))
        learnt, labels = sample, agreed
        if len(clustered) < len(rows):
            learnt = passages.take(self._sample(passages, rows, _WORD_SAMPLE, k))
            labels = _likeliest(_single_topics(sample, agreed, k), learnt, self.n_threads)

        classifier, record = self._with_words(_single_topics(learnt, labels, k), learnt, labels)
        classifier = _calibrated(classifier, sample, halves, agreed, self.n_threads)
        solution = Solution.of(classifier, documents, replace(record, k_search=k_search), self.n_threads)
        if passages is not documents:  # A topic of passages need not be the largest of any whole document.
            stability = Solution.of(classifier, sample, record, self.n_threads).stability
            solution = replace(solution, stability=stability)
        if start is not None:
            return solution
        is_free = np.arange(k) >= len(seeds)
        return solution.in_order(np.argsort(np.where(is_free, -solution.model.p_z, -2), kind="stable"))

    def _sample(self, texts: Evidence, rows: Integers, entries: int, k: int) -> Integers:
        """Some of the `rows`, with about so many `entries`, but enough for `k` topics."""
        mean_size = max(1.0, np.diff(texts.features.indptr)[rows].mean())
        size = max(int(entries / mean_size), _TEXTS_PER_TOPIC * k)
        if size >= len(rows):
            return rows
        return np.sort(np.random.default_rng(self.seed).choice(rows, size, replace=False))

    def _with_words(self, single: SingleTopics, texts: Evidence, labels: Labels) -> tuple[Classifier, Model]:
        """Find P(w|z), and give the record of that fit.

        As far as a text has one topic, its words count for its cluster. PLSI shares out the rest.
        """
        k, words, weights = len(single.sizes), texts.words, np.ones(texts.words.n_columns, np.float32)
        if self.weighting:
            words, weights = _word_weights(texts, labels, k)
        share, is_member = singleness(texts.lengths).clip(_ANCHOR), _is_member(texts, labels, k)
        of_clusters = _distributions(cluster_counts(_scaled(words, is_member), labels, k)[:, :k].T)
        p_z = single.sizes / single.sizes.sum()
        beta = _BETA if isinstance(self.beta, str) else self.beta
        long_rows = np.flatnonzero(share < 1)
        if len(long_rows):
            with warnings.catch_warnings(action="ignore", category=PlsiWarning):
                record = fit(
                    take_rows(_scaled(words, 1 - share), long_rows),
                    k,
                    beta,
                    init=(None, of_clusters + of_clusters.mean(axis=0) / 100),
                    prior=cluster_counts(_scaled(words, share * is_member), labels, k)[:, :k].T,
                    tol=1e-3,
                    seed=self.seed,
                    n_threads=self.n_threads,
                    device=self.device,
                    progress=self.progress,
                )
        else:
            record = Model(
                np.empty((0, k), np.float32), of_clusters, np.empty(0), p_z, beta, np.empty(0), True
            )
        return Classifier(record.p_col_given_z, p_z, max(float(beta), MIXTURE_BETA), weights, single), record


def fit_part(
    solution: Solution, z: int, k: int | str = "auto", seed: int = 0, n_threads: int | None = None
) -> Solution:
    """Topics for the documents of topic `z` alone. If they are too few to choose from, k is 1."""
    if solution.evidence is None or solution.classifier.single is None:
        raise InputError(
            "these topics were saved without their documents' words (by --no-examples, or by plsi 0.2.0), "
            "so they cannot be split; fit them again with --init"
        )
    k = k if k == "auto" else whole_number("k", k, 1, MAX_K)
    documents = solution.evidence.take(np.flatnonzero(solution.topic == z))
    fitter = Fitter(seed=seed, n_threads=resolve_threads(n_threads))
    return fitter.fit(documents, k, most=min(_MOST_SUBTOPICS, max(2, len(documents) // _TEXTS_PER_SUBTOPIC)))


def learnable(texts: Evidence) -> Integers:
    """The rows that have words, and are no copies."""
    lengths = texts.lengths
    is_copy = (lengths >= COPIED_WORDS) & is_repeat(texts.words)
    return np.flatnonzero((lengths > 0) & ~is_copy)


def _check_size(texts: Evidence, rows: Integers, k: int) -> None:
    n_words = max(texts.words.n_columns, texts.features.n_columns - 1)
    if max(k, 1) > min(len(rows), n_words):
        raise InputError(
            f"{len(rows):,} distinct documents with {n_words:,} words are too few for {max(k, 1):,} topics"
        )


def _scaled(matrix: Csr, by_row: NDArray[Any]) -> Csr:
    return replace(matrix, data=matrix.data * np.repeat(by_row.astype(np.float32), np.diff(matrix.indptr)))


def _distributions(counts: Floats) -> Floats:
    """Each row over its sum. An empty one is even."""
    counts = np.ascontiguousarray(counts + ~counts.any(axis=1, keepdims=True))
    return counts / counts.sum(axis=1, keepdims=True)


def _word_weights(texts: Evidence, labels: Labels, k: int) -> tuple[Csr, Floats]:
    """The weighted words of each text, and the weight of a single use of each word.

    A count becomes log(1 + count / the word's mean count), times the root of what the word says. A text
    weighs as its number of different words, because a long one shows better which words belong together.
    """
    words = texts.words
    means = (column_totals(words).clip(1) / len(texts)).astype(np.float32)
    weights = np.sqrt(information(words, labels, k)) * texts.word_novelty
    rows = weighted(replace(words, data=np.log1p(words.data / means.take(words.indices))), weights)
    return _scaled(rows, np.diff(words.indptr)), weights * np.log1p(1 / means)


def _origin(texts: Evidence) -> Floats:
    """The mean of the vectors, among the texts that have one."""
    n_vectors = int(np.count_nonzero(texts.vectors.any(axis=1)))
    return texts.vectors.sum(axis=0, dtype=np.float32) / np.float32(max(1, n_vectors))


def _texts(texts: Evidence, seeds: Sequence[Sequence[int]]) -> Texts:
    pull = np.zeros((len(texts), len(seeds)), np.float32)
    if seeds:
        words = weighted(damped(texts.words), inverse_frequencies(texts.words))
        for z, columns in enumerate(seeds):
            pull[:, z] = _PULL * row_sums(words, words.data * np.isin(words.indices, columns))
    return Texts(
        without(texts.features, UNKNOWN), texts.feature_novelty, texts.directions(_origin(texts)), pull
    )


def _is_member(texts: Evidence, labels: Labels, k: int) -> NDArray[np.bool_]:
    """False for a text, such as "No comment", that shares no word with a different text of its cluster.

    Where most of a cluster's texts are such, they are what it is about.
    """
    words, is_first = texts.words, ~is_repeat(texts.words)
    present = replace(words, data=np.ones(words.nnz, np.float32))
    n_texts = cluster_counts(_scaled(present, is_first), labels, k)
    is_shared = n_texts[words.indices, labels[row_of_entries(words)]] > 1
    is_linked = row_sums(words, is_shared.astype(np.float32)) > 0
    is_mostly_linked = 2 * np.bincount(labels, is_linked, k) > np.bincount(labels, minlength=k)
    return is_linked | ~is_mostly_linked[labels]


def _single_topics(texts: Evidence, labels: Labels, k: int) -> SingleTopics:
    features, is_member = without(texts.features, UNKNOWN), _is_member(texts, labels, k)
    weights = information(features, labels, k) * texts.feature_novelty
    weights[UNKNOWN] = 0
    rows = weighted(damped(features), weights)
    counts = cluster_counts(_scaled(rows, is_member), labels, k)
    sizes = np.bincount(labels, minlength=k).astype(np.float32)
    origin = _origin(texts)
    centres = centres_of(texts.directions(origin), labels, k) if origin.size else np.empty((k, 0), np.float32)
    return SingleTopics(weights, smoothing_of(rows), as_csr(counts[:, :k].T), sizes, origin, centres)


def _likeliest(single: SingleTopics, texts: Evidence, n_threads: int) -> Labels:
    blocks = np.array_split(np.arange(len(texts)), 1 + len(texts) // _BLOCK)
    found = [single.posterior(texts.take(rows), n_threads).argmax(axis=1) for rows in blocks]
    return np.concatenate(found).astype(np.int32)


def _calibrated(
    classifier: Classifier, texts: Evidence, halves: Sequence[Labels], labels: Labels, n_threads: int
) -> Classifier:
    """With the usual support of a text, and with the chance that another seed agrees on it.

    The two `halves` of the runs differ more than two seeds would, and each differs less from the whole, which
    gave the `labels`. The mean of those agreements on a text is predicted, by logistic regression, from
    their mean in its topic and from that topic's lead in the text.
    """
    k, (mixtures, support) = classifier.k, classifier.mixtures_and_support(texts, n_threads)
    usual_support = np.median(support, axis=0).clip(1e-3)
    pairs = combinations([*halves, labels], 2)
    agrees = np.mean([renumbered(first, second, k) == second for first, second in pairs], axis=0)
    topic = mixtures.argmax(axis=1)
    log_odds = np.log((1 + np.bincount(topic, agrees, k)) / (1 + np.bincount(topic, 1 - agrees, k)))
    predictors = np.column_stack([np.ones(len(topic)), log_odds[topic], lead(mixtures)])
    base, of_topic, of_lead = _logistic_regression(predictors, agrees)
    calibration = np.append(base + of_topic * log_odds, of_lead).astype(np.float32)
    return replace(classifier, usual_support=usual_support, calibration=calibration)


def _logistic_regression(
    predictors: NDArray[np.float64], outcomes: NDArray[np.float64]
) -> NDArray[np.float64]:
    """By Newton's method, with a standard normal prior."""
    weights = np.zeros(predictors.shape[1])
    for _ in range(12):
        chances = logistic(np.einsum("dp,p->d", predictors, weights))
        gradient = np.einsum("dp,d->p", predictors, outcomes - chances) - weights
        hessian = np.einsum("dp,dq->pq", predictors * (chances * (1 - chances))[:, None], predictors)
        weights += np.linalg.solve(hessian + np.eye(len(weights)), gradient)
    return weights


def refit(
    earlier: Solution,
    as_before: tuple[Evidence, Evidence],
    documents: Evidence,
    passages: Evidence,
    fitter: Fitter,
    seeds: Sequence[Sequence[int]] = (),
) -> Solution:
    """The `earlier` topics fitted again, and edited as they were.

    `as_before` has the documents and the passages once more, counted by the earlier topics' words.
    """

    def start(classifier: Classifier, texts: Evidence) -> Labels:
        return classifier.predict(texts, fitter.n_threads).mixtures.argmax(axis=1).astype(np.int32)

    first = start(earlier.classifier, as_before[1])
    solution = fitter.fit(documents, earlier.classifier.k, passages, () if earlier.edits else seeds, first)
    for edit in earlier.edits:
        if edit.part:
            rows = np.flatnonzero(solution.topic == edit.topics[0])
            first = start(edit.part, as_before[0].take(rows))
            edit = edit._replace(part=fitter.fit(documents.take(rows), edit.part.k, start=first).classifier)
        solution = solution.edited(edit, fitter.n_threads)
    return solution
