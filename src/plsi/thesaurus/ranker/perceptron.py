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
_AT_ONCE = 1 << 13  # pairs, whose features stay in the cache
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

    So one set of weights serves every build, whichever signals it has.
    """

    names: list[str]
    means: Floats
    scales: Floats
    layers: list[tuple[Floats, Floats]]  # weights (outputs, inputs) and biases (outputs, 1)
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

    def hidden(self, places: list[int] | slice, inputs: Floats) -> list[Floats]:
        """The activations of each layer but the last."""
        activations = [inputs]
        for depth, (weights, biases) in enumerate(self.layers[:-1]):
            sums = (weights if depth else weights[:, places]) @ activations[-1]
            sums += biases
            activations.append(np.maximum(sums, 0, out=sums))
        return activations[1:]

    def outputs(self, places: list[int] | slice, inputs: Floats, hidden: Floats | None = None) -> Floats:
        """(labels, pairs). `hidden` is the last of the activations, if they are at hand."""
        weights, biases = self.layers[-1]
        odds = weights @ (self.hidden(places, inputs)[-1] if hidden is None else hidden) + biases
        if self.correction is not None:
            odds[Label.SYNONYM] += self.correction[:-1][places] @ inputs + self.correction[-1]
        odds = np.exp(odds - odds.max(axis=0))
        return odds / odds.sum(axis=0)

    def expected(self, values: Floats, signals: Signals, pairs: Pairs, n_threads: int) -> Floats:
        """`values`, which has a column for each label, times the probabilities of each pair's labels."""
        from threadpoolctl import threadpool_limits

        found = np.empty((*values.shape[:-1], len(pairs)), np.float32)

        def fill(part: slice) -> None:
            found[..., part] = values @ self.outputs(*self.inputs(features(signals, pairs, part)))

        with threadpool_limits(1, "blas"):  # which also keeps the bits the same at any thread count
            list(in_parallel(fill, pieces(len(pairs), _AT_ONCE), n_threads))
        return found
