"""The page's data for a fitted model."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from plsi.addresses import shown_keys
from plsi.model.scores import QUESTIONS, Sweep
from plsi.page.packing import Part

if TYPE_CHECKING:
    from plsi.model.fitted import Model


def sweep_part(sweep: Sweep) -> Part:
    scores = [score._asdict() for score in sweep]
    return {"sweep": {"table": sweep.table(), "scores": scores, "questions": QUESTIONS}} if sweep else {}


def model_parts(model: "Model", n: int) -> tuple[Part, Part]:
    """Its convergence, and the top `n` rows and columns of each class."""
    convergence = {
        "history": np.asarray(model.history, np.float64),
        "converged": model.converged,
        "beta": model.beta,
        "isBetaChosen": model.params.get("beta") == "auto" and bool(model.beta_search),
        "betaSearch": sorted(
            (beta, value) for beta, value in model.beta_search if value and np.isfinite(value)
        ),
    }
    classes: dict[str, Any] = {"sizes": model.p_z.astype(np.float32), "copies": model.copies}
    for side, top in (("column", model.top_columns), ("row", model.top_rows)):
        lists = [top(z, n) if model.p_z[z] else [] for z in range(model.k)]
        classes[f"{side}s"] = [
            [x if isinstance(x, str) else f"{side} {x}" for x, _ in some] for some in lists
        ]
        classes[f"{side}Shares"] = [[float(f"{p:.4g}") for _, p in some] for some in lists]
    ids = iter(shown_keys(chain.from_iterable(classes["rows"])))
    classes["rows"] = [list(islice(ids, len(some))) for some in classes["rows"]]
    return convergence | sweep_part(model.sweep), classes
