"""Relations between entries, each with a confidence and the evidence for it."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.similarity.word_pairs import pair_keys

RELATIONS = ("synonym", "variant", "opposite", "broader", "narrower")
# From this confidence on a relation is taken to hold: it is exported, and variants are one concept.
LIKELY = 0.5
Row = tuple[int, int, float, str]  # two entries, the confidence and the reason
_INVERSE = {"broader": "narrower", "narrower": "broader"}
_TYPES = {
    "first": np.int32,
    "second": np.int32,
    "relation": np.uint8,
    "confidence": np.float32,
    "reason": np.int32,
}


class RelatedPairs(NamedTuple):
    """Pairs of entries, each in one direction only. For "broader", the second is the broader."""

    relation: str
    first: NDArray[Any]
    second: NDArray[Any]
    confidence: NDArray[Any]  # the chance that the relation holds
    reasons: Sequence[str]  # for people to read

    @classmethod
    def of_rows(cls, relation: str, rows: Iterable[Row]) -> "RelatedPairs":
        first, second, confidence, reasons = list(zip(*rows, strict=True)) or [()] * 4
        return cls(
            relation, np.array(first, np.int64), np.array(second, np.int64), np.array(confidence), reasons
        )

    def take(self, which: NDArray[Any]) -> "RelatedPairs":
        places = np.arange(len(self.first))[which]
        reasons = [self.reasons[at] for at in places.tolist()]
        return RelatedPairs(
            self.relation, self.first[places], self.second[places], self.confidence[places], reasons
        )

    def likely(self) -> "RelatedPairs":
        return self.take(self.confidence >= LIKELY)

    def joined(self, *others: "RelatedPairs") -> "RelatedPairs":
        _, first, second, confidence, reasons = zip(self, *others, strict=True)
        columns = np.concatenate(first), np.concatenate(second), np.concatenate(confidence)
        return RelatedPairs(self.relation, *columns, list(chain(*reasons)))

    def keys(self, number_of: NDArray[Any] | None = None) -> NDArray[np.int64]:
        """One integer for each pair, in either order. Entries with the same `number_of` count as one."""
        both = np.array([self.first, self.second], np.int64)
        lower, higher = np.sort(both if number_of is None else number_of[both], axis=0)
        return pair_keys(lower, higher)

    def without(self, others: "RelatedPairs", number_of: NDArray[Any] | None = None) -> "RelatedPairs":
        return self.take(~np.isin(self.keys(number_of), others.keys(number_of)))

    def surest(self, number_of: NDArray[Any] | None = None) -> "RelatedPairs":
        """Each pair once, with its highest confidence; the earliest on a tie."""
        ordered = self.take(np.argsort(-self.confidence, kind="stable"))
        return ordered.take(np.unique(ordered.keys(number_of), return_index=True)[1])

    def renumbered(self, number_of: NDArray[Any]) -> "RelatedPairs":
        """With a new number for each entry. A pair is dropped if one gets -1, or both get the same."""
        new = self._replace(first=number_of[self.first], second=number_of[self.second])
        return new.take((new.first != new.second) & (np.minimum(new.first, new.second) >= 0))


class Relations(NamedTuple):
    """Both directions of every pair, by `first`, then by relation, then surest first."""

    first: NDArray[np.int32]
    second: NDArray[np.int32]
    relation: NDArray[np.uint8]  # in RELATIONS
    confidence: NDArray[np.float32]
    reason: NDArray[np.int32]  # in `reasons`
    reasons: list[str]

    @classmethod
    def of(cls, found: Iterable[RelatedPairs]) -> "Relations":
        numbers: dict[str, int] = {}
        parts: list[tuple[Any, ...]] = [([],) * len(_TYPES)]
        for relation, first, second, confidence, reasons in found:
            reason = [numbers.setdefault(one, len(numbers)) for one in reasons]
            for name, own, other in (
                (relation, first, second),
                (_INVERSE.get(relation, relation), second, first),
            ):
                parts.append((own, other, np.full(len(own), RELATIONS.index(name)), confidence, reason))
        columns = [
            np.concatenate(column).astype(dtype)
            for column, dtype in zip(zip(*parts, strict=True), _TYPES.values(), strict=True)
        ]
        first, second, relation_of, confidence, _ = columns
        order = np.lexsort((second, -confidence, relation_of, first))
        first, second, relation_of, confidence, reason_of = (column[order] for column in columns)
        # Whole percentages, rounded down, so that a pair that is shown as 50% is one that is exported.
        confidence = np.floor(100 * confidence + 1e-3) / 100
        return cls(first, second, relation_of, confidence, reason_of, list(numbers))

    def rows_of(self, entry: int) -> NDArray[np.int64]:
        return np.arange(*np.searchsorted(self.first, [entry, entry + 1]))

    def members(self) -> dict[str, Any]:
        return {f"relations/{name}": value for name, value in self._asdict().items()}

    @classmethod
    def from_archive(cls, archive: Archive, n_entries: int) -> "Relations":
        first, second, relation, confidence, reason = columns = [
            archive.array(f"relations/{name}", dtype) for name, dtype in _TYPES.items()
        ]
        reasons = archive.json("relations/reasons", list[str])
        limits = n_entries, n_entries, len(RELATIONS), 1.001, len(reasons)
        if not all(
            column.shape == (first.size,) and ((column >= 0) & (column < limit)).all()
            for column, limit in zip(columns, limits, strict=True)
        ):
            raise ValueError("the relations do not match the words")
        return cls(first, second, relation, confidence, reason, reasons)
