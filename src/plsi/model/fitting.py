"""`plsi.fit`: check the request, set the training loop up, and wrap its result."""

import math
import warnings
from contextlib import nullcontext
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from plsi.errors import InputError, PlsiWarning, real_number
from plsi.io.files import StrPath
from plsi.io.storage import Blocks
from plsi.matrix.csr import MIN_COUNT, Csr
from plsi.matrix.labelled import as_labelled
from plsi.model import spectrum
from plsi.model.backend import backend_for, require_room
from plsi.model.checkpoint import Checkpoint, Slot, identity_of
from plsi.model.copies import CopiesWarning, find_copies
from plsi.model.em import Em
from plsi.model.fitted import Model
from plsi.model.memory import memory_for
from plsi.model.run import Plan
from plsi.model.settings import MAX_ITER, TOL, Settings, check_settings
from plsi.model.start import as_prior, as_start
from plsi.model.state import State
from plsi.model.training import Training
from plsi.model.watcher import Watcher
from plsi.runtime.group import Group, group_of
from plsi.runtime.memory import require_memory
from plsi.runtime.progress import progress_bar
from plsi.runtime.stopping import noting_signals


def fit(
    X: Any,
    k: int | str,
    beta: float | str = "auto",
    *,
    seed: int = 0,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    init: Model | tuple[Any, Any] | str | None = None,
    prior: Any = None,
    accelerate: bool = True,
    n_threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    checkpoint: StrPath | Slot | None = None,
    checkpoint_interval: float | None = None,
    comm: Any = None,
    gather: bool = True,
    row_labels: Any = None,
    col_labels: Any = None,
) -> Model:
    """Fit PLSI with `k` latent classes to the counts `X`, by tempered EM.

    Args:
        X: the counts, with a row for each document or context. They may be a SciPy sparse array or matrix,
            a dense array, a pandas or Polars frame, a gensim corpus, or a packed matrix.
        k: the number of classes, up to 100,000. "auto" counts the strong directions in the counts, which
            gives a short summary of at most 160 classes. To predict well, compare larger ones by `sweep`.
        beta: the inverse temperature, from 0.01 to 1. At 1 the fit is plain EM, and lower values smooth it.
            "auto" takes the one that predicts held-out tokens best.
        seed: decides the start and the held-out tokens.
        max_iter: the most iterations at the final beta.
        tol: the fit stops once an iteration adds less than this share of what the objective has gained
            over identical classes. From the default start, a large problem stops at up to 12 times `tol`.
            With 0 it runs exactly `max_iter` iterations.
        init: where the fit starts. By default that comes from clusters of the rows. It may also be "random",
            a pair (p_z_given_row or None, p_col_given_z), or a model. A model may have other rows and fewer
            columns. Its classes keep their numbers, and "auto" takes its k and its beta.
        prior: pseudo-counts that draw the first classes to chosen columns, as (at most k, columns).
        accelerate: False gives the textbook iteration.
        n_threads: by default every CPU that the process may use. The result does not depend on it.
        device: "cpu", or "cuda" for an NVIDIA GPU, which needs the `cuda` extra.
        progress: whether to show a bar. By default one is shown on a terminal only.
        checkpoint: a file to resume from and to save to. It is also saved on SIGTERM or SIGUSR1, which then
            end the program with status 75.
        checkpoint_interval: the seconds between checkpoints. The default is 600.
        comm: an mpi4py communicator. `X` and `row_labels` are then this rank's rows, in rank order.
        gather: whether every rank gets the whole model, or only the model of its own rows.
        row_labels: a name for each row, as a list or a vocabulary. A frame brings its own.
        col_labels: the same for the columns.

    Returns:
        The fitted `Model`. If some of its classes are copies of others, a `PlsiWarning` says so.

    Example:
        >>> X = [[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4]]
        >>> model = plsi.fit(X, k=2, col_labels=["ship", "boat", "nurse", "doctor"])
        >>> sorted([word for word, _ in model.top_columns(z, n=2)] for z in range(2))
        [['doctor', 'nurse'], ['ship', 'boat']]
    """
    group = group_of(comm)
    with group.together(), noting_signals(checkpoint is not None) as signals:
        settings = check_settings(k, beta, seed, max_iter, tol, accelerate, init)
        if checkpoint_interval is not None:
            real_number("checkpoint_interval", checkpoint_interval, 0)
        n_threads = group.threads(n_threads)
        backend = backend_for(device, n_threads)
        given = as_labelled(X, row_labels, col_labels, n_threads)
        counts = given.widened(max(group.collect(given.counts.n_columns))).counts
        given = given._replace(counts=counts)
        own_rows, n_rows, nnz = _place(counts, settings, group)
        prior = as_prior(prior, counts.n_columns)
        k_search: list[tuple[int, float]] = []
        require_room(device, counts.shape, counts.nnz, settings.k)
        if not settings.k:
            chosen, k_search = spectrum.choose_k(counts, settings.seed, group, own_rows.start, n_threads)
            settings = replace(settings, k=max(chosen, prior.shape[0] + 1) if prior else chosen)
            require_room(device, counts.shape, counts.nnz, settings.k)
        size = memory_for(counts.shape, counts.nnz, counts.mapped, settings, init, group.size)
        require_memory(
            group.on_this_node() * size,
            f"a fit of {counts.shape[0]:,} rows and {counts.n_columns:,} columns with k={settings.k:,}",
            "lower k, drop rare rows and columns, or spread the fit over more nodes",
        )
        start = as_start(init, prior, given, settings.k, own_rows, n_rows)
        store = None
        if isinstance(checkpoint, Slot):
            identity = {**checkpoint.origin, "fit": [n_rows, counts.n_columns, settings.given()]}
            store = Checkpoint(checkpoint.path, identity, checkpoint_interval, group)
        elif checkpoint is not None:
            identity = identity_of(counts, start, settings, own_rows, n_rows, group)
            store = Checkpoint(checkpoint, identity, checkpoint_interval, group)
        with (
            store.claimed() if store else nullcontext(),
            progress_bar(progress if group.rank == 0 else False, "fitting") as bar,
        ):
            shape = n_rows, counts.n_columns
            training = Training(
                settings,
                start,
                settings.plan(shape, nnz, init),
                settings.search_plan(shape, nnz),
                Em(settings.k, backend, group, own_rows.start, n_threads, prior),
                group,
                own_rows.start,
                n_threads,
                Watcher(bar, store, signals, group).after_iteration,
                State(searching=settings.has_search(init)),
            )
            model = _train(training, counts, own_rows, store)
        model.row_labels, model.col_labels, model.k_search = given.rows, given.columns, k_search
        if given.origin is not None:
            model.params["origin"] = given.origin
        if gather and group.size > 1:
            model = gathered(model, group, everywhere=True)
    if group.rank == 0:
        model.copies = find_copies(model.p_col_given_z, n_threads)
        _warn_of_copies(model, is_k_given=not isinstance(k, str))
    return model


def _place(counts: Csr, settings: Settings, group: Group) -> tuple[slice, int, int]:
    """This rank's rows, and the numbers of all rows and non-zeros, once the ranks are seen to agree."""
    shapes, sizes, requests = zip(*group.collect((counts.shape, counts.nnz, settings)), strict=True)
    heights, widths = zip(*shapes, strict=True)
    if len(set(widths)) > 1:
        raise InputError(f"the ranks' counts differ in their number of columns: {widths}")
    if len(set(requests)) > 1:
        raise InputError(f"the ranks were given different parameters: {', '.join(map(str, set(requests)))}")
    if not sum(sizes):
        raise InputError(
            f"the counts are empty or all zero (or under {MIN_COUNT:g}): there is nothing to fit"
        )
    first = sum(heights[: group.rank])
    return slice(first, first + counts.shape[0]), sum(heights), sum(sizes)


def _train(training: Training, counts: Csr, own_rows: slice, store: Checkpoint | None) -> Model:
    settings, group = training.settings, training.group
    saved = store.load(own_rows) if store else None
    if saved and "p_z" in saved.arrays:  # the fit had finished
        with saved.reading():
            arrays = {name: np.array(array) for name, array in saved.arrays.items()}
            return _model(saved.state, settings, training.plan, arrays).checked()
    if saved:
        training.state, training.saved = saved.state, saved
    del saved  # Windows cannot replace a file that is mapped
    (p_z_given_row, p_col_given_z), totals, p_z = training.train(counts)
    p_row = totals / group.total(totals.sum())
    p_z_given_row[totals == 0] = p_z
    by_row: dict[str, Any] = {"p_z_given_row": p_z_given_row, "p_row": p_row}
    shared = {"p_col_given_z": p_col_given_z, "p_z": p_z.astype(np.float32)}
    if store:
        store.save(
            training.state,
            {name: Blocks(one.shape, one.dtype, [one]) for name, one in by_row.items()},
            shared,
        )
    return _model(training.state, settings, training.plan, by_row | shared)


def _model(state: State, settings: Settings, plan: Plan, arrays: dict[str, Any]) -> Model:
    if not state.run:
        raise ValueError("the fit has not finished")
    return Model(
        **arrays,
        beta=state.run.beta,
        history=np.array(state.run.history),
        converged=state.run.iterations < plan.max_iter or state.run.has_converged(plan),
        params=asdict(settings),
        beta_search=[(beta, score if math.isfinite(score) else None) for beta, score in state.probes],
    )


def gathered(model: Model, group: Group, *, everywhere: bool) -> Model:
    """Join the models of the ranks' own rows, on rank 0 or on every rank."""
    join = group.stack_everywhere if everywhere else group.stack
    model.p_z_given_row, model.p_row = join(model.p_z_given_row), join(model.p_row)
    parts = group.collect(model.row_labels)
    labels = [label for part in parts for label in part or ()]
    model.row_labels = labels if len(labels) == len(model.p_row) else None
    return model


def _warn_of_copies(model: Model, *, is_k_given: bool) -> None:
    k, beta = model.k, model.beta
    if not model.copies:
        return
    if not model.converged:
        why = "the fit may have stopped too soon to part them"
    elif beta == 1:
        why = "even plain EM finds nothing in the counts that parts them" + "; lower k" * is_k_given
    elif model.params["beta"] == "auto":
        why = f"beta={beta:g} predicts held-out tokens best, and merges them; give a higher beta to part them"
    else:
        why = f"at beta={beta:g} tempering merges classes that differ little; raise beta, or use beta='auto'"
    if model.n_distinct == 1:
        warnings.warn(f"all {k:,} classes came out identical: {why}", PlsiWarning, stacklevel=3)
    else:
        message = f"only {model.n_distinct:,} of the {k:,} classes are distinct: {why}"
        warnings.warn(f"{message} (model.copies and plsi view show which)", CopiesWarning, stacklevel=3)
