"""What is kept of the documents, and how it is saved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive
from plsi.topics.trends.groups import PERIODS, Groups

SHOWN = 5  # examples of a topic


class Example(NamedTuple):
    row: int
    text: str  # an excerpt, or "" if none is kept


@dataclass(frozen=True)
class Input:
    """What the documents were read from, which gives a table its first columns. It is never saved."""

    columns: Callable[..., dict[str, list[Any]]]  # all, or those whose names are given
    paths: list[str]

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # The rows are in a temporary file of this process.


@dataclass(frozen=True, repr=False)
class Documents:
    ids: list[str]
    lengths: NDArray[np.int32]  # the uses of words that were counted
    is_copy: NDArray[np.bool_]  # of an earlier one
    groups: Mapping[str, Groups] = field(default_factory=dict)  # by the name of the column

    def trust(self) -> NDArray[np.float32]:
        """1 for most documents, 0 for a copy, and between for one so short that it shows little."""
        usual = np.median(self.lengths[self.lengths > 0]) if self.lengths.any() else 1
        return (np.sqrt(np.minimum(self.lengths / usual, 1)) * ~self.is_copy).astype(np.float32)

    def members(self) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "lengths": self.lengths,
            "is_copy": self.is_copy,
            "groups": [[name, one.labels, one.period, one.starts] for name, one in self.groups.items()],
            **{f"groups/{at}": one.of_document for at, one in enumerate(self.groups.values())},
        }

    @classmethod
    def from_archive(cls, archive: Archive, n: int) -> "Documents":
        groups = {
            str(name): Groups(labels, archive.array(f"groups/{at}", np.int32), period, starts)
            for at, (name, labels, period, starts) in enumerate(archive.json("groups", list[list]))
        }
        arrays = archive.array("lengths", np.int32), archive.array("is_copy", bool)
        documents = cls(archive.json("ids", list[str]), *arrays, groups)
        if not (
            len(documents.ids) == n > 0
            and all(array.shape == (n,) for array in arrays)
            and documents.lengths.min() >= 0
            and all(_is_whole(one, n) for one in groups.values())
        ):
            raise ValueError("the documents do not fit the model")
        return documents


def _is_whole(groups: Groups, n_documents: int) -> bool:
    numbers, labels, starts = groups.of_document, groups.labels, groups.starts
    texts = [str] * len(labels)
    return (
        isinstance(labels, list)
        and list(map(type, labels)) == texts
        and numbers.shape == (n_documents,)
        and -1 <= numbers.min() <= numbers.max() < len(labels)
        and (
            groups.period is None
            or (
                (groups.period in PERIODS and list(map(type, starts or ())) == texts)
                and not np.isnat(np.array(starts, "M8[h]")).any()
            )
        )
    )
