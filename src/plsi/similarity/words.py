"""What a thesaurus and a network have in common. Exports, the page and evaluation read only this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.errors import InputError, whole_number
from plsi.io.storage import Archive
from plsi.lexicon import Lexicon
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer

Ranking = list[tuple[str, float]]


class SimilarWords(ABC):
    """Words and their similarities. `meta` records the parameters and the corpus."""

    kind: ClassVar[str]

    def __init__(self, lexicon: Lexicon, scorer: Scorer, meta: Mapping[str, Any] | None) -> None:
        if len(lexicon) != scorer.n_words:
            raise ValueError(f"{len(lexicon):,} words, but similarities for {scorer.n_words:,}")
        self.lexicon, self.scorer, self.meta = lexicon, scorer, dict(meta or {})
        self._archive: Archive | None = None

    @abstractmethod
    def index(self, word: str) -> int:
        """The position of `word` in `words`, whatever its case or inflection. Raises `UnknownWord`."""

    @abstractmethod
    def describe(self) -> str:
        """The size and the main parameters, in one line."""

    @property
    @abstractmethod
    def frequencies(self) -> NDArray[Any] | None:
        """How often the corpus had each word, if that is known."""

    @property
    @abstractmethod
    def forms(self) -> dict[str, list[str]]:
        """The forms that the corpus showed for a word, commonest first."""

    def coordinated(self, first: Positions, second: Positions) -> NDArray[np.bool_]:
        """Which pairs the corpus is known to join often, as in "north and south"."""
        return np.zeros(len(first), bool)

    @property
    def words(self) -> list[str]:
        return list(self.lexicon.words)

    def __len__(self) -> int:
        return len(self.lexicon)

    def __contains__(self, word: object) -> bool:
        return word in self.lexicon

    def commonest_first(self) -> Positions:
        counts = self.frequencies
        return np.arange(len(self)) if counts is None else np.argsort(-counts, kind="stable")

    def similar(self, word: str, n: int = 10) -> Ranking:
        """The `n` most similar other words, best first; fewer if no more have a positive similarity."""
        lists = self.neighbours(min(whole_number("n", n, 0), len(self)), rows=[self.index(word)])
        return lists.named(self.lexicon.words)[0]

    def similarity(self, first: str, second: str) -> float:
        return float(self.similarities([self.index(first)], [self.index(second)], n_threads=1)[0])

    def neighbours(
        self,
        n: int = 10,
        *,
        rows: ArrayLike | None = None,
        among: ArrayLike | None = None,
        n_threads: int | None = None,
    ) -> Lists:
        """`similar` for many words at once: two (rows, n) arrays, of positions in `words` and similarities.

        `rows` are the words to ask about and `among` those that may answer; both default to all.
        Ties go to the earlier word. A short list is padded with position -1 and similarity 0.
        """
        n, rows = whole_number("n", n, 0), self._positions("rows", rows)
        allowed = np.zeros(len(self), bool)
        allowed[slice(None) if among is None else self._positions("among", among)] = True
        require_memory(8 * n * len(rows), f"the top {n:,} of {len(rows):,} words", "ask for fewer")
        if not (n and len(rows) and allowed.any()):
            return Lists.empty(len(rows), n)
        lists = self.scorer.top(rows, min(n, len(self)), np.flatnonzero(allowed), resolve_threads(n_threads))
        self._checked(lists.scores)
        return lists if n <= len(self) else lists.cut(n)

    def similarities(self, first: ArrayLike, second: ArrayLike, *, n_threads: int | None = None) -> Floats:
        """`similarity` for many pairs at once, given as positions in `words`."""
        first, second = self._positions("first", first), self._positions("second", second)
        if len(first) != len(second):
            raise InputError(f"first has {len(first):,} positions, but second has {len(second):,}")
        return self._checked(self.scorer.pairs(first, second, resolve_threads(n_threads)))

    def vectors(self) -> Floats:
        """One row per word, for tools that rank by cosine. Their ranking is close to ours, not the same."""
        return self._checked(self.scorer.vectors())

    def _checked(self, numbers: Floats) -> Floats:
        """A mapped file is not read whole, so damage to its numbers shows only in results."""
        if self._archive and not np.isfinite(numbers).all():
            raise self._archive.damaged("it holds numbers that are out of range")
        return numbers

    def _positions(self, name: str, values: ArrayLike | None) -> Positions:
        positions = np.arange(len(self)) if values is None else np.asarray(values)
        if positions.ndim != 1 or (
            positions.size
            and not (positions.dtype.kind in "iu" and 0 <= positions.min() <= positions.max() < len(self))
        ):
            raise InputError(f"{name} must list positions in words, from 0 to {len(self) - 1:,}")
        return np.ascontiguousarray(positions, np.int64)

    def __repr__(self) -> str:
        return f"<{self.kind.capitalize()} of {self.describe()}>"

    def _samples(self) -> dict[str, Ranking]:
        """What a notebook shows."""
        words = [self.lexicon.words[at] for at in self.commonest_first()[:5]]
        return {word: self.similar(word, 5) for word in words}

    def _repr_html_(self) -> str:
        from html import escape

        rows = []
        for word, ranking in self._samples().items():
            others = ", ".join(f"{escape(other)} <small>{score:.2f}</small>" for other, score in ranking)
            rows.append(f"<tr><th>{escape(word)}</th><td style='text-align:left'>{others}</td></tr>")
        heading = f"<b>{self.kind.capitalize()}</b> of {escape(self.describe())}"
        return f"<p>{heading}</p><table>{''.join(rows)}</table>"
