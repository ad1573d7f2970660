"""What is kept of the documents, and how it is saved."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.addresses import is_address, masked
from plsi.errors import PlsiWarning
from plsi.io.storage import Archive
from plsi.matrix.rows import Integers, largest
from plsi.model.backend import Floats
from plsi.topics.groups import PERIODS, Groups

QUOTED = 5  # typical documents of each topic
_MARK = re.compile(r"[@/\\]|www\.")


@dataclass(frozen=True)
class Documents:
    ids: list[str]
    lengths: NDArray[np.int32]  # the uses of words that were counted
    is_copy: NDArray[np.bool_]  # of an earlier one
    groups: Mapping[str, Groups] = field(default_factory=dict)  # by the name of the column
    excerpts: Sequence[list[str]] = ()  # of each topic's typical documents, if they are kept

    def typical(self, mixtures: Floats, topics: Sequence[int], n: int) -> list[tuple[Integers, Floats]]:
        """For each topic, the `n` documents that are most about it, and their scores.

        The score is the topic's share, lowered for a document shorter than most: one word shows little.
        """
        usual = np.median(self.lengths[self.lengths > 0]) if self.lengths.any() else 1
        trust = (np.sqrt(np.minimum(self.lengths / usual, 1)) * ~self.is_copy).astype(np.float32)
        found = []
        for z in topics:
            scores = mixtures[:, z] * trust
            best = largest(scores, n)
            found.append((best, scores[best]))
        return found

    def members(self) -> dict[str, Any]:
        described = [
            [name, savable(one.labels, f"values of {name!r:.60}"), one.period, one.starts]
            for name, one in self.groups.items()
        ]
        return {
            "ids": savable(self.ids, "ids"),
            "lengths": self.lengths,
            "is_copy": self.is_copy,
            "excerpts": list(self.excerpts),
            "groups": described,
            **{f"groups/{at}": one.of_document for at, one in enumerate(self.groups.values())},
        }

    @classmethod
    def from_archive(cls, archive: Archive, n: int) -> "Documents":
        groups = {
            str(name): Groups(labels, archive.array(f"groups/{at}", np.int32), period, starts)
            for at, (name, labels, period, starts) in enumerate(archive.json("groups", list[list]))
        }
        excerpts = archive.json("excerpts", list[list[str]])
        arrays = archive.array("lengths", np.int32), archive.array("is_copy", bool)
        documents = cls(archive.json("ids", list[str]), *arrays, groups, excerpts)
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


def savable(texts: list[str], what: str | None = None) -> list[str]:
    """Without e-mail addresses, URLs and paths. A long number stays, since tables are joined by those."""
    private = [at for at, text in enumerate(texts) if _MARK.search(text) and is_address(text)]
    if private and what:
        message = f"addresses are not saved: […] and a position stand for {len(private):,} of the {what}"
        warnings.warn(message, PlsiWarning, stacklevel=4)
    texts = texts.copy()
    for at in private:
        texts[at] = f"{masked(texts[at])} {at}"
    return texts
