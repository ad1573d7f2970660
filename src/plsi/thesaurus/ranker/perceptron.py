"""A small perceptron from a pair's features to the chance of each relation."""

from enum import IntEnum
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from plsi.runtime.threads import in_parallel
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import pieces
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal, Signals

_AT_ONCE = 1 << 13  # The features of so many pairs stay in the cache.
# The weights say nothing of a value that is more standard deviations than this from those of their fitting.
_FURTHEST = 5


class Label(IntEnum):
    UNRELATED, SYNONYM, SIBLING, BROADER_OR_NARROWER, OPPOSITE = range(5)


def feature_names(signals: Signals) -> list[str]:
    """Such as "contexts: cosine", in the order of `feature_table`."""
    return [f"{name}: {one}" for name, signal in signals.items() if signal for one in _names_of(signal)]


def _names_of(signal: Signal) -> list[str]:
    of_words = [f"{side} {name}" for name in signal.of_words for side in ("lower", "higher")]
    return [*signal.of_pairs, *of_words, "known"]


def feature_table(signals: Signals, pairs: Pairs, part: slice | NDArray[Any]) -> Floats:
    """A row for each feature and a column for those of the pairs; NaN where a word lacks the signal."""
    first, second = pairs.first[part].astype(np.intp), pairs.second[part].astype(np.intp)
    present = [signal for signal in signals.values() if signal]
    table = np.ones((sum(len(_names_of(signal)) for signal in present), len(first)), np.float32)
    row = 0
    for signal in present:
        start = row
        for values in signal.of_pairs.values():
            table[row] = values[part]
            row += 1
        for values in signal.of_words.values():
            both = values.take(first), values.take(second)
            np.minimum(*both, out=table[row])
            np.maximum(*both, out=table[row + 1])
            row += 2
        row += 1  # The feature "known" stays 1.
        if signal.known is not None:
            table[start:row, ~(signal.known.take(first) & signal.known.take(second))] = np.nan
    return table


class Perceptron(NamedTuple):
    """The features of a missing signal count as their means, and its feature "known" is then 0.

    So one set of weights serves every build, with an encoder or without. Several members are averaged, since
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

    def places_of(self, signals: Signals) -> list[int]:
        """Where their features are in `names`. Each signal must be given whole, or else as None."""
        missing = {name for name, signal in signals.items() if signal is None}
        wanted = {name for name in self.names if name.partition(": ")[0] not in missing}
        given = feature_names(signals)
        strange = wanted.symmetric_difference(given)
        strange |= missing - {name.partition(": ")[0] for name in self.names}
        if strange:
            raise ValueError(f"the signals and the ranker's weights differ in {sorted(strange)}")
        return list(map(self.names.index, given))

    def standardised(self, places: list[int], table: Floats) -> Floats:
        """`table` is overwritten."""
        table -= self.means[places, None]
        table *= self.scales[places, None]
        np.copyto(table, 0, where=np.isnan(table))
        return table.clip(-_FURTHEST, _FURTHEST, out=table)

    def activations(self, places: list[int] | slice, inputs: Floats) -> list[Floats]:
        """Of each layer, as (members, units, pairs). The last are the chances of the labels."""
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

    def chances(self, signals: Signals, pairs: Pairs, n_threads: int) -> Floats:
        """A row for each label, and a column for each pair."""
        places = self.places_of(signals)
        found = np.empty((len(Label), len(pairs)), np.float32)

        def fill(part: slice) -> None:
            inputs = self.standardised(places, feature_table(signals, pairs, part))
            found[:, part] = self.activations(places, inputs)[-1].mean(axis=0)

        # One thread for each product also keeps the bits the same at any thread count.
        with threadpool_limits(1, "blas"):
            list(in_parallel(fill, pieces(len(pairs), _AT_ONCE), n_threads))
        return found
