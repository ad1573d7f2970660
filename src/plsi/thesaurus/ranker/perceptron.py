"""A small perceptron from a pair's features to the probability of each relation."""

from collections.abc import Mapping
from enum import IntEnum
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.runtime.threads import in_parallel
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import pieces
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal

Signals = Mapping[str, Signal]
_AT_ONCE = 1 << 12  # pairs, whose features stay in the cache
# The weights say nothing of values far outside those that they were fitted to.
_FURTHEST = 5  # standard deviations


class Label(IntEnum):
    UNRELATED, SYNONYM, SIBLING, BROADER_OR_NARROWER, OPPOSITE = range(5)


GRADES = np.array([0, 1, 0.5, 0.5, 0], np.float32)  # a score is the expected grade


def features(signals: Signals, pairs: Pairs, part: slice | NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The values for those of the pairs, by "signal: feature"; NaN where a word lacks the signal."""
    first, second = pairs.first[part], pairs.second[part]
    found: dict[str, NDArray[Any]] = {}
    for name, signal in signals.items():
        own = {feature: values[part] for feature, values in signal.of_pairs.items()}
        for feature, values in signal.of_words.items():
            both = values.take(first), values.take(second)
            own[f"lower {feature}"], own[f"higher {feature}"] = np.minimum(*both), np.maximum(*both)
        own["known"] = np.ones(len(first), np.float32)
        if signal.known is not None and not signal.known.all():
            known = signal.known.take(first) & signal.known.take(second)
            own = {feature: np.where(known, values, np.float32(np.nan)) for feature, values in own.items()}
        found |= {f"{name}: {feature}": values for feature, values in own.items()}
    return found


class Perceptron(NamedTuple):
    """A feature that is missing counts as its mean, and a signal's feature "known" tells the two apart.

    So one set of weights serves every build, whichever signals it has. Several members are averaged, since
    on text unlike that of their fitting each is confidently wrong in places of its own.
    """

    names: list[str]
    means: Floats
    scales: Floats
    layers: list[tuple[Floats, Floats]]  # weights (members, outputs, inputs); biases (members, outputs, 1)
    # A weight for each input, and a bias, which add to the log-odds of being synonyms.
    correction: Floats | None = None

    @classmethod
    def packaged(cls, name: str) -> "Perceptron":
        with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as saved:
            layers = [(saved[f"weights {at}"], saved[f"biases {at}"]) for at in range(int(saved["depth"]))]
            return cls(saved["names"].tolist(), saved["means"], saved["scales"], layers)

    def arrays(self) -> dict[str, Any]:
        """What `packaged` reads."""
        arrays: dict[str, Any] = {
            "names": self.names,
            "means": self.means,
            "scales": self.scales,
            "depth": len(self.layers),
        }
        for at, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights {at}": weights, f"biases {at}": biases}
        return arrays

    def without(self, prefixes: tuple[str, ...]) -> "Perceptron":
        """One to which the features that begin so are missing."""
        return self._replace(names=["" if name.startswith(prefixes) else name for name in self.names])

    def inputs(self, found: Mapping[str, NDArray[Any]]) -> tuple[list[int], Floats]:
        """The places in `names` of the features found, and their standardised values, a row for each."""
        places = [at for at, name in enumerate(self.names) if name in found]
        table = np.array([found[self.names[at]] for at in places], np.float32)
        table -= self.means[places, None]
        table *= self.scales[places, None]
        np.copyto(table, 0, where=np.isnan(table))
        return places, table.clip(-_FURTHEST, _FURTHEST, out=table)

    def activations(self, places: list[int] | slice, inputs: Floats) -> list[Floats]:
        """Of each layer, as (members, units, pairs). The last are the probabilities of the labels."""
        found = [inputs]
        for depth, (weights, biases) in enumerate(self.layers):
            sums = (weights if depth else weights[..., places]) @ found[-1]
            sums += biases
            found.append(sums if depth == len(self.layers) - 1 else np.maximum(sums, 0, out=sums))
        log_odds = found[-1]
        if self.correction is not None:
            log_odds[:, Label.SYNONYM] += self.correction[:-1][places] @ inputs + self.correction[-1]
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        return [*found[1:-1], odds / odds.sum(axis=1, keepdims=True)]

    def outputs(self, places: list[int] | slice, inputs: Floats) -> Floats:
        """(labels, pairs)."""
        return self.activations(places, inputs)[-1].mean(axis=0)

    def expected(self, values: Floats, signals: Signals, pairs: Pairs, n_threads: int) -> Floats:
        """`values`, which has a column for each label, times the probabilities of each pair's labels."""
        from threadpoolctl import threadpool_limits

        found = np.empty((*values.shape[:-1], len(pairs)), np.float32)

        def fill(part: slice) -> None:
            found[..., part] = values @ self.outputs(*self.inputs(features(signals, pairs, part)))

        with threadpool_limits(1, "blas"):  # which also keeps the bits the same at any thread count
            list(in_parallel(fill, pieces(len(pairs), _AT_ONCE), n_threads))
        return found
