"""`plsi.fit`: check the request, set the training loop up, and wrap its result."""

import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

import numpy as np

from plsi.errors import InputError, PlsiWarning, real_number, whole_number
from plsi.io.files import StrPath
from plsi.matrix.convert import as_csr, as_labels
from plsi.matrix.csr import MIN_COUNT, Csr
from plsi.model import tuning
from plsi.model.backend import MIN_BETA, Factors, backend_for
from plsi.model.checkpoint import Checkpoint, Slot, identity_of
from plsi.model.em import Em
from plsi.model.fitted import Model
from plsi.model.memory import memory_for
from plsi.model.run import window_for
from plsi.model.start import as_factors
from plsi.model.training import Settings, State, Training
from plsi.model.watcher import Watcher
from plsi.runtime.group import Group, group_of
from plsi.runtime.memory import require_memory
from plsi.runtime.progress import progress_bar
from plsi.runtime.stopping import noting_signals

MAX_K = 100_000
MAX_ITER, TOL = 1000, 1e-4


def fit(
    X: Any,
    k: int,
    beta: float | str = "auto",
    *,
    seed: int = 0,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    init: Model | tuple[Any, Any] | None = None,
    accelerate: bool = True,
    n_threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    checkpoint: StrPath | Slot | None = None,
    checkpoint_interval: float | None = None,
    comm: Any = None,
    gather: bool = True,
    row_labels: Sequence[Any] | None = None,
    col_labels: Sequence[Any] | None = None,
) -> Model:
    """Fit PLSI with `k` latent classes to the counts `X` by tempered EM.

    Args:
        X: a SciPy sparse array or matrix, a dense array, or a packed matrix from `plsi.load`.
        beta: the inverse temperature, up to 1 (plain EM). "auto" chooses it by held-out perplexity, or takes
            that of the model given as `init`.
        seed: decides the random start and the held-out tokens.
        tol: stop once an iteration adds under this share of what the objective has gained over identical
            classes. 0 runs exactly `max_iter` iterations.
        init: a model, or (p_z_given_row, p_col_given_z), to start from.
        accelerate: False gives the textbook iteration.
        n_threads: by default every CPU that the process may use. The result does not depend on it.
        progress: by default a bar is shown on a terminal only.
        checkpoint: a file to resume from and to save to, every `checkpoint_interval` seconds (default 600)
            and on SIGTERM or SIGUSR1, which then end the program with status 75.
        comm: an mpi4py communicator. `X` and `row_labels` are then this rank's rows, in rank order. Every
            rank gets the whole model or, with `gather=False`, the model of its own rows.
    """
    group = group_of(comm)
    with group.together(), noting_signals(checkpoint is not None) as signals:
        settings = check_settings(k, beta, seed, max_iter, tol, accelerate, init)
        if checkpoint_interval is not None:
            real_number("checkpoint_interval", checkpoint_interval, 0)
        n_threads = group.threads(n_threads)
        backend = backend_for(device, n_threads)
        counts = as_csr(X, n_threads)
        labels = (
            as_labels(row_labels, counts.shape[0], "row"),
            as_labels(col_labels, counts.n_columns, "column"),
        )
        own_rows, n_rows = _place(counts, settings, group)
        require_memory(
            group.on_this_node() * memory_for(counts.shape, 0 if counts.mapped else counts.nnz, settings),
            f"a fit of {counts.shape[0]:,} rows and {counts.n_columns:,} columns with k={k:,}",
            "lower k, drop rare rows and columns, or spread the fit over more nodes",
        )
        start = as_factors(init, counts.shape, settings.k, own_rows, n_rows)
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
            em = Em(settings.k, backend, group, own_rows.start, n_threads)
            model = _train(
                em, counts, start, settings, own_rows, Watcher(bar, store, signals, group), n_threads
            )
        model.row_labels, model.col_labels = labels
        if gather and group.size > 1:
            model = gathered(model, group, everywhere=True)
    if group.rank == 0:
        _warn_if_identical(model)
    return model


def check_settings(
    k: Any, beta: Any, seed: Any, max_iter: Any, tol: Any, accelerate: bool, init: Any = None
) -> Settings:
    if not isinstance(beta, str):
        beta = real_number("beta", beta, MIN_BETA, 1)
    elif beta != "auto":
        raise InputError(f"beta must be 'auto' or a number from {MIN_BETA} to 1, not {beta!r}")
    elif isinstance(init, Model):
        beta = init.beta
    return Settings(
        whole_number("k", k, 1, MAX_K),
        beta,
        whole_number("seed", seed, 0),
        whole_number("max_iter", max_iter, 1),
        real_number("tol", tol, 0),
        bool(accelerate),
    )


def _place(counts: Csr, settings: Settings, group: Group) -> tuple[slice, int]:
    """This rank's rows among all, and how many there are, once the ranks are seen to agree."""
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
    return slice(first, first + counts.shape[0]), sum(heights)


def _train(
    em: Em,
    counts: Csr,
    start: Factors | None,
    settings: Settings,
    own_rows: slice,
    watcher: Watcher,
    n_threads: int,
) -> Model:
    store, group = watcher.checkpoint, watcher.group
    saved = store.load(own_rows) if store else None
    if saved and "p_z" in saved.arrays:  # the fit had finished
        with saved.reading():
            copies = {name: np.array(array) for name, array in saved.arrays.items()}
            return _model(saved.state, settings, copies).checked()
    state = saved.state if saved else State(searching=settings.beta == "auto")
    training = Training(settings, em, state, saved, watcher.after_iteration)
    del saved  # Windows cannot replace a file that is mapped
    if state.searching and (parts := tuning.split(counts, settings.seed, group, own_rows.start, n_threads)):
        training.search(*parts)
        del parts
    training.finish(counts, start, window_for(group.total(counts.nnz), settings.k))
    p_z_given_row, p_col_given_z, totals = em.finish()
    p_row = totals / group.total(totals.sum())
    p_z = np.einsum("d,dz->z", p_row, p_z_given_row)
    group.add(p_z)
    p_z_given_row[totals == 0] = p_z
    by_row: dict[str, Any] = {"p_z_given_row": p_z_given_row, "p_row": p_row}
    shared = {"p_col_given_z": p_col_given_z, "p_z": p_z.astype(np.float32)}
    if store:
        store.save(state, by_row, shared)
    return _model(state, settings, by_row | shared)


def _model(state: State, settings: Settings, arrays: dict[str, Any]) -> Model:
    assert state.run
    return Model(
        **arrays,
        beta=state.run.beta,
        history=np.array(state.run.history),
        converged=state.run.has_converged(settings.tol),
        params=asdict(settings),
        beta_search=[(probe.beta, None if probe.collapsed else probe.perplexity) for probe in state.probes],
    )


def gathered(model: Model, group: Group, *, everywhere: bool) -> Model:
    """Join the models of the ranks' own rows, on rank 0 or on every rank."""
    join = group.stack_everywhere if everywhere else group.stack
    model.p_z_given_row, model.p_row = join(model.p_z_given_row), join(model.p_row)
    parts = group.collect(model.row_labels)
    labels = [label for part in parts for label in part or ()]
    model.row_labels = labels if len(labels) == len(model.p_row) else None
    return model


def _warn_if_identical(model: Model) -> None:
    classes = model.p_col_given_z
    if model.k == 1 or any(np.abs(other - classes[0]).sum() > 0.02 for other in classes[1:]):
        return
    why = (
        f"at beta={model.beta:g} classes separate only along structure with a singular value above "
        f"{1 / model.beta - 1:.2g}, and these counts have none; raise beta, or use beta='auto'"
        if model.beta < 1
        else "the rows of the counts are all but proportional, or the fit stopped before it left its start"
    )
    warnings.warn(f"all {model.k} classes came out identical: {why}", PlsiWarning, stacklevel=3)
