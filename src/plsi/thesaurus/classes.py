"""The latent classes of a thesaurus, named by their likeliest words and contexts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.io.storage import Archive

if TYPE_CHECKING:
    from plsi.model.fitted import Model

TOP = 10


class LatentClasses(NamedTuple):
    """Those of an ensemble's first run. `words` and `contexts` have a list per class, likeliest first."""

    p_z_given_word: NDArray[np.float32]
    p_z: NDArray[np.float32]
    words: list[list[str]]
    contexts: list[list[str]]

    @classmethod
    def of(cls, model: "Model", columns: NDArray[Any]) -> "LatentClasses":
        """From a labelled model of contexts x words, of which the thesaurus has the given `columns`."""

        def labels(top: Callable[[int, int], list[tuple[Any, float]]]) -> list[list[str]]:
            return [[label for label, _ in top(z, TOP)] if model.p_z[z] else [] for z in range(model.k)]

        contexts = labels(model.top_rows) if model.row_labels else [[] for _ in range(model.k)]
        return cls(model.p_z_given_col[columns], model.p_z, labels(model.top_columns), contexts)

    def members(self) -> dict[str, Any]:
        return {f"classes/{field}": value for field, value in self._asdict().items()}

    @classmethod
    def from_archive(cls, archive: Archive, n_words: int) -> "LatentClasses":
        p_z_given_word, p_z = (archive.array(f"classes/{name}", np.float32) for name in cls._fields[:2])
        words, contexts = (archive.json(f"classes/{name}", list[list[str]]) for name in cls._fields[2:])
        if not (
            p_z_given_word.shape == (n_words, *p_z.shape) == (n_words, len(words)) == (n_words, len(contexts))
            and all(0 <= array.min() <= array.max() < 2 for array in (p_z_given_word, p_z))
        ):
            raise ValueError("the classes do not match the words")
        return cls(p_z_given_word, p_z, words, contexts)
