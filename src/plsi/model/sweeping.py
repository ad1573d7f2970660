"""`plsi.sweep`: compare fits with different numbers of classes."""

import time
import warnings
from collections.abc import Iterable
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.matrix.labelled import as_labelled
from plsi.model import linear
from plsi.model.coherence import npmi, top_columns
from plsi.model.fitted import Model
from plsi.model.fitting import fit
from plsi.model.holdout import split
from plsi.model.scores import Score, Sweep
from plsi.model.settings import check_k
from plsi.runtime.progress import progress_bar
from plsi.runtime.threads import resolve_threads


def sweep(
    X: Any,
    ks: Iterable[int | str],
    beta: float | str = "auto",
    *,
    runs: int = 2,
    share: float = 0.1,
    seed: int = 0,
    n_threads: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Sweep:
    """Fit each of several numbers of classes, and score the fits, to choose among them.

    Every fit sees the counts that `plsi.split(X, share, seed=seed)` keeps, and predicts those that it holds
    out. The scores answer different questions, and need not agree: see `Score`.

    Args:
        X: the counts, in any form that `plsi.fit` takes.
        ks: the numbers of classes. One of them may be "auto".
        beta: as for `plsi.fit`. By default each fit chooses its own.
        runs: how many fits each k gets, with the seeds from `seed` on. Stability needs two or more.
        share: the share of the tokens that is held out.
        seed: decides the held-out tokens and the starts.
        n_threads: as for `plsi.fit`.
        progress: whether to show a bar. By default one is shown on a terminal only.
        **options: further arguments of `plsi.fit`, such as `tol` or `device`.

    Returns:
        A list with a `Score` for each k, in rising order. It prints as a table, `pandas.DataFrame` takes it,
        and `plsi.export.view` writes it as a page.

    Example:
        >>> X = [[30, 10, 0, 0], [20, 20, 0, 0], [0, 0, 10, 40], [0, 0, 20, 30]]
        >>> one, two = plsi.sweep(X, [1, 2])
        >>> two.k, two.perplexity < one.perplexity
        (2, True)
    """
    if isinstance(ks, str) or not isinstance(ks, Iterable) or not (ks := list(ks)):
        raise InputError(f"ks must be a list of numbers of classes, such as [20, 50, 100], not {ks!r}")
    wanted = list(dict.fromkeys(check_k(k) for k in ks))
    for name in options.keys() & {"checkpoint", "comm"}:
        raise InputError(f"a sweep takes no {name}; split the counts, and fit each k by itself")
    runs, n_threads = whole_number("runs", runs, 1), resolve_threads(n_threads)
    given = as_labelled(X, options.pop("row_labels", None), options.pop("col_labels", None), n_threads)
    kept, held = split(given, share, seed=seed)
    if not (kept.nnz and held.nnz):
        raise InputError("the counts have too few tokens to hold some out and fit the others")
    options |= {"n_threads": n_threads, "progress": False}
    counts, scores = kept + held, {}
    with progress_bar(progress, "sweeping", total=len(wanted) * runs) as bar:
        for k in wanted:
            models, seconds = list[Model](), []
            for run in range(runs):
                same_k = models[0].k if models else k  # Another seed must not choose another k.
                began = time.perf_counter()
                with warnings.catch_warnings(
                    action="ignore", category=PlsiWarning
                ):  # The scores show copies.
                    models.append(fit(kept, same_k, beta, seed=seed + run, **options))
                seconds.append(time.perf_counter() - began)
                bar.update()
            scores[models[0].k] = Score(
                k=models[0].k,
                perplexity=fmean(model.perplexity(held, n_threads=n_threads) for model in models),
                coherence=fmean(npmi(counts, top_columns(model.p_col_given_z)).mean() for model in models),
                stability=_stability(models, n_threads),
                seconds=fmean(seconds),
                beta=round(fmean(model.beta for model in models), 3),
                distinct=min(model.n_distinct for model in models),
            )
    return Sweep(sorted(scores.values()))


def _stability(models: list[Model], n_threads: int) -> float | None:
    overlaps = [_overlap(one, other, n_threads) for one, other in combinations(models, 2)]
    return fmean(overlaps) if overlaps else None


def _overlap(one: Model, other: Model, n_threads: int) -> float:
    """The probability that a class has in common with its partner, when the classes are best paired off."""
    likeness = linear.inner_products(np.sqrt(one.p_col_given_z), np.sqrt(other.p_col_given_z), n_threads)
    _, partners = linear_sum_assignment(likeness, maximize=True)
    common = np.minimum(one.p_col_given_z, other.p_col_given_z[partners]).sum(axis=1, dtype=np.float64)
    return min(float(common.mean()), 1.0)
