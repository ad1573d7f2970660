"""A fitted PLSI model."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, real_number, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.matrix.csr import Csr
from plsi.matrix.labelled import as_labelled
from plsi.matrix.rows import largest
from plsi.model import inference
from plsi.model.backend import MIN_BETA, Floats
from plsi.model.copies import find_copies
from plsi.model.scores import Sweep
from plsi.runtime.memory import padded, require_memory
from plsi.runtime.threads import resolve_threads

_FOLDS = 5


@dataclass(eq=False, repr=False)
class Model:
    """A fitted model: P(d,w) = P(d) sum_z P(z|d) P(w|z), for rows d, columns w and latent classes z.

    `plsi.fit` returns one, and `plsi.load` opens one. An empty row has P(z|d) = P(z). An empty column has
    P(w|z) = 0 and P(z|w) = P(z).

    Attributes:
        p_z_given_row: each row's mixture of the classes, as (rows, k).
        p_col_given_z: each class's distribution over the columns, as (k, columns).
        p_row: each row's share of the counts.
        p_z: each class's share of the counts.
        beta: the inverse temperature that was given or chosen.
        history: the tempered objective after each iteration at that beta. It does not compare across betas.
        converged: False if the fit was stopped by `max_iter`.
        row_labels: the names of the rows, or None.
        col_labels: the names of the columns, or None.
        params: what `plsi.fit` was asked for.
        beta_search: the (beta, held-out perplexity) of each probe of the search for beta.
        k_search: the (number, strength) of each direction in the counts, if k was "auto".
        sweep: the scores of the sweep by which `plsi fit` chose k, if it was given several.

    Example:
        >>> model = plsi.fit([[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4]], k=2)
        >>> model.p_z_given_row.shape, model.p_col_given_z.shape
        ((3, 2), (2, 4))
        >>> model.save("model.plsi")
        >>> plsi.load("model.plsi").k
        2
    """

    kind = "model"

    p_z_given_row: Floats
    p_col_given_z: Floats
    p_row: NDArray[np.float64]
    p_z: Floats
    beta: float
    history: NDArray[np.float64]
    converged: bool
    row_labels: list[str] | None = None
    col_labels: list[str] | None = None
    params: dict[str, Any] = field(default_factory=dict)
    beta_search: list[tuple[float, float | None]] = field(default_factory=list)
    k_search: list[tuple[int, float]] = field(default_factory=list)
    sweep: Sweep = field(default_factory=Sweep)

    @property
    def k(self) -> int:
        """The number of classes."""
        return len(self.p_z)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.p_z_given_row), self.p_col_given_z.shape[1]

    @property
    def n_iter(self) -> int:
        """The number of iterations at the final beta. Those of the search for it are not counted."""
        return len(self.history)

    @cached_property
    def p_z_given_col(self) -> Floats:
        """Each column's mixture of the classes, as (columns, k).

        Example:
            >>> model = plsi.fit([[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4]], k=2)
            >>> classes = model.p_z_given_col.argmax(axis=1)
            >>> (classes == classes[0]).tolist()
            [True, True, False, False]
        """
        joint = np.multiply(self.p_col_given_z.T, self.p_z, order="C")
        joint[~joint.any(axis=1)] = self.p_z
        joint /= joint.sum(axis=1, keepdims=True)
        return joint

    @cached_property
    def copies(self) -> list[list[int]]:
        """The groups of classes that are not distinct, as lists of their numbers. It is empty if all are.

        Tempering rewards copies of a large class. A group predicts as one class with its members' shares.

        Example:
            >>> import warnings
            >>> with warnings.catch_warnings(action="ignore"):
            ...     model = plsi.fit([[30, 20], [20, 30]], k=3, beta=0.5)
            >>> model.copies
            [[0, 1, 2]]
        """
        return find_copies(self.p_col_given_z, resolve_threads(None))

    @property
    def n_distinct(self) -> int:
        """The number of classes, when each group of `copies` counts as one."""
        return self.k - sum(len(group) - 1 for group in self.copies)

    def top_columns(self, z: int, n: int = 10) -> list[tuple[Any, float]]:
        """The `n` most probable columns of class `z` as (label or index, P(w|z)).

        Example:
            >>> model = plsi.fit([[3, 1], [3, 1]], k=1, col_labels=["ship", "boat"])
            >>> [(word, round(p, 2)) for word, p in model.top_columns(0)]
            [('ship', 0.75), ('boat', 0.25)]
        """
        return _top(self.p_col_given_z[whole_number("z", z, 0, self.k - 1)], self.col_labels, n)

    def top_rows(self, z: int, n: int = 10) -> list[tuple[Any, float]]:
        """The `n` most probable rows of class `z` as (label or index, P(d|z)).

        Example:
            >>> model = plsi.fit([[1, 1], [3, 3]], k=1, row_labels=["note", "letter"])
            >>> [(name, round(p, 2)) for name, p in model.top_rows(0)]
            [('letter', 0.75), ('note', 0.25)]
        """
        joint = self.p_z_given_row[:, whole_number("z", z, 0, self.k - 1)] * self.p_row
        return _top(joint / joint.sum(), self.row_labels, n)

    def transform(
        self, X: Any, *, max_iter: int = 500, tol: float = 1e-7, n_threads: int | None = None
    ) -> Floats:
        """Fold new rows in: their P(z|d), as (rows, k), with the classes fixed.

        Columns that were empty in the fit are ignored, and a row with nothing else gets P(z).

        Args:
            X: the counts, in any form that `plsi.fit` takes. If both they and the model have labelled
                columns, those are matched by name, and unknown ones are ignored.
            max_iter: the most iterations for a row.
            tol: each row stops by itself once its objective gains less than this.
            n_threads: as for `plsi.fit`.

        Example:
            >>> model = plsi.fit([[3, 1, 0, 0], [2, 2, 0, 0], [0, 0, 1, 4]], k=2)
            >>> (mixture,) = model.transform([[2, 1, 0, 1]])
            >>> sorted(round(float(share), 2) for share in mixture)
            [0.25, 0.75]
        """
        n_threads = resolve_threads(n_threads)
        max_iter, tol = whole_number("max_iter", max_iter, 1, 10**9), real_number("tol", tol, 0)
        return self._fold_in(self._counts(X, n_threads)[0], max_iter, tol, n_threads)

    def _counts(self, X: Any, n_threads: int) -> tuple[Csr, list[str] | None]:
        """In the model's columns, and the labels of their rows."""
        given = as_labelled(X, n_threads=n_threads).counted_from(self.params.get("origin"))
        return given.over(self.col_labels, self.shape[1]), given.rows

    def _fold_in(self, counts: Csr, max_iter: int, tol: float, n_threads: int) -> Floats:
        size = 4 * padded(self.k) * (2 * counts.shape[0] + counts.n_columns)
        require_memory(size, f"folding in {counts.shape[0]:,} rows", "fold them in a part at a time")
        return inference.fold_in(counts, self.p_col_given_z, self.p_z, self.beta, max_iter, tol, n_threads)

    def perplexity(self, X: Any, *, new: bool = False, n_threads: int | None = None) -> float:
        """How well the model predicts the counts `X`, as exp(-mean log P(w|d)). Lower is better.

        To keep the result finite, P(w|d) counts as at least 1e-7, or 0.01 / columns if that is less.

        Args:
            X: counts for the fitted rows, such as those that `plsi.split` held out.
            new: whether `X` has other rows. Each fifth of a new row's tokens is then predicted from the
                mixture of the other four.
            n_threads: as for `plsi.fit`.

        Example:
            >>> X = [[5, 5, 0, 0], [0, 0, 5, 5]]
            >>> round(plsi.fit(X, k=1).perplexity(X), 1), round(plsi.fit(X, k=2).perplexity(X), 1)
            (4.0, 2.0)
        """
        n_threads = resolve_threads(n_threads)
        counts, labels = self._counts(X, n_threads)
        if not new and counts.shape != self.shape:
            raise InputError(
                f"the counts have shape {counts.shape}, but the model was fitted to {self.shape}; "
                "for other rows say new=True"
            )
        if not new and labels and self.row_labels and labels != self.row_labels:
            raise InputError(
                "the rows are not labelled as those that were fitted; for other rows say new=True"
            )
        if not counts.nnz:
            raise InputError("the counts are all zero, so they have no perplexity")
        parts: Iterable[tuple[Floats, Csr]] = [(self.p_z_given_row, counts)]
        if new:
            folds = counts.folds(_FOLDS, n_threads)
            parts = ((self._fold_in(rest, 100, 1e-5, n_threads), fold) for rest, fold in folds)
        total = sum(inference.score(part, rows, self.p_col_given_z, n_threads) for rows, part in parts)
        return float(np.exp(-total / counts.row_totals(n_threads).sum()))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the model for `plsi.load`. `numpy.load` opens the same file.

        A file that plsi did not save is replaced only with `force=True`.

        Example:
            >>> plsi.fit([[3, 1], [1, 3]], k=1).save("model.plsi")
            >>> plsi.load("model.plsi").shape
            (2, 2)
        """
        write_archive(path, "model", *self.contents(), force=force)

    def contents(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The description and the members of a saved file."""
        meta = {
            name: getattr(self, name) for name in ("beta", "converged", "params", "beta_search", "k_search")
        }
        if self.sweep:
            meta["sweep"] = self.sweep
        return meta, {name: getattr(self, name) for name in (*_ARRAYS, *_LABELS)}

    @classmethod
    def from_archive(cls, archive: Archive) -> "Model":
        meta = archive.meta
        parts: dict[str, Any] = {
            name: (archive.array if name in _ARRAYS else archive.json)(name) for name in _ARRAYS + _LABELS
        }
        model = cls(
            **parts,
            beta=float(meta["beta"]),
            converged=bool(meta["converged"]),
            params=dict(meta["params"]),
            beta_search=[(beta, perplexity) for beta, perplexity in meta["beta_search"]],
            k_search=[(k, strength) for k, strength in meta.get("k_search", ())],
            sweep=Sweep.from_json(meta.get("sweep", ())),
        )
        return model.checked()

    def checked(self) -> "Model":
        """This model, as it was read from a file, or a ValueError if its parts do not fit together."""
        (rows, columns), k = self.shape, self.k
        arrays = [getattr(self, name) for name in _ARRAYS]
        shapes = [(rows, k), (k, columns), (rows,), (k,), (self.n_iter,)]
        # The rows' factor grows with the corpus, so a mapped one is not read through.
        probabilities = arrays[:-1] if self.p_z_given_row.flags.writeable else arrays[1:-1]
        if not (
            [array.shape for array in arrays] == shapes
            and all(array.dtype in (np.float32, np.float64) for array in arrays)
            and k
            and columns
            and MIN_BETA <= self.beta <= 1
            and all(array.min(initial=0) >= 0 and array.max(initial=0) < 2 for array in probabilities)
            and self.p_z.any()
            and np.isfinite(self.history).all()
            and all(
                labels is None or (isinstance(labels, list) and list(map(type, labels)) == [str] * count)
                for labels, count in [(self.row_labels, rows), (self.col_labels, columns)]
            )
        ):
            raise ValueError("the parts of the model do not fit together")
        return self

    def describe(self) -> str:
        """One line on the model's size and on how its fit ended.

        Example:
            >>> plsi.fit([[3, 1], [1, 3]], k=2, beta=1, max_iter=2, tol=0).describe()
            '2 rows x 2 columns, 2 classes, beta 1, stopped after 2 iterations'
        """
        ending = "converged" if self.converged else "stopped"
        return (
            f"{self.shape[0]:,} rows x {self.shape[1]:,} columns, {self.k} classes, "
            f"beta {self.beta:g}, {ending} after {self.n_iter} iterations"
        )

    def __repr__(self) -> str:
        return f"<plsi model: {self.describe()}>"

    def _repr_html_(self) -> str:
        from html import escape

        rows = "".join(
            f"<tr><td>{z}</td><td>{self.p_z[z]:.3f}</td><td style='text-align:left'>"
            f"{escape(', '.join(str(label) for label, _ in self.top_columns(z, 8)))}</td></tr>"
            for z, _ in _top(self.p_z, None, 10)
        )
        head = "<tr><th>class</th><th>P(z)</th><th style='text-align:left'>top columns</th></tr>"
        return f"<p>plsi model: {self.describe()}</p><table>{head}{rows}</table>"


_ARRAYS = ("p_z_given_row", "p_col_given_z", "p_row", "p_z", "history")
_LABELS = ("row_labels", "col_labels")


def _top(weights: NDArray[Any], labels: list[str] | None, n: int) -> list[tuple[Any, float]]:
    """Largest first, ties by position, without zeros."""
    best = largest(weights, whole_number("n", n, 1)).tolist()
    return [(labels[at] if labels else at, float(weights[at])) for at in best]
