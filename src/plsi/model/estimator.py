"""`plsi.fit` as a scikit-learn transformer."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from plsi.errors import import_extra
from plsi.matrix.convert import as_array
from plsi.model.backend import Floats
from plsi.model.fitting import fit
from plsi.model.settings import MAX_ITER, TOL

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin  # noqa: E402
from sklearn.utils import check_random_state  # noqa: E402
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data  # noqa: E402


class PLSI(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turns rows of counts into mixtures of `n_components` latent classes. Parameters are as in `plsi.fit`.

    After `fit`, `model_` is the fitted model, `components_` its P(w|z), and `beta_` the beta used.
    """

    def __init__(
        self,
        n_components: int | str = 10,
        *,
        beta: float | str = "auto",
        max_iter: int = MAX_ITER,
        tol: float = TOL,
        init: str | None = None,
        accelerate: bool = True,
        random_state: Any = 0,
        n_threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.n_components = n_components
        self.beta = beta
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
        self.accelerate = accelerate
        self.random_state = random_state
        self.n_threads = n_threads
        self.progress = progress

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if isinstance(X, np.ma.MaskedArray):
            X = as_array(X)  # scikit-learn would count what the mask hides
        X = validate_data(self, X, accept_sparse=("csr", "csc", "coo"), reset=reset)
        check_non_negative(X, "PLSI")
        return X

    def fit(self, X: Any, y: Any = None) -> "PLSI":
        """Fit the classes to the counts `X`. `y` is ignored."""
        options = self.get_params()
        k, seed = options.pop("n_components"), options.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        X = self._checked(X, reset=True)
        self.model_ = fit(
            X, k, seed=int(seed), col_labels=getattr(self, "feature_names_in_", None), **options
        )
        self.components_ = self.model_.p_col_given_z
        self.beta_, self.n_iter_ = self.model_.beta, self.model_.n_iter
        self._n_features_out = self.model_.k
        return self

    def transform(self, X: Any) -> Floats:
        """Each row's mixture of the classes, as (rows, n_components)."""
        check_is_fitted(self)
        return self.model_.transform(self._checked(X, reset=False), n_threads=self.n_threads)

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of a token of new rows, as `perplexity(X, new=True)` has it."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        return -math.log(self.model_.perplexity(X, new=True, n_threads=self.n_threads))

    def inverse_transform(self, X: Any) -> Floats:
        """Each mixture's distribution over the columns."""
        check_is_fitted(self)
        return X @ self.components_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
