"""The finished thesaurus: queries, saving and loading. Nothing here imports SciPy."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from plsi.errors import InputError, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.lexicon import HasWords, Lexicon
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.scorer import Floats, Lists, Positions, Scorer, empty_lists, load_scorer

if TYPE_CHECKING:
    from plsi.thesaurus.classes import LatentClasses
    from plsi.thesaurus.evidence import Evidence
    from plsi.thesaurus.explanation import Explanation


class Thesaurus(HasWords):
    """Words and their similarities. Make one with `build` or `from_model`, or open one with `plsi.load`.

    `meta` records the recipe, its parameters and the corpus.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        scorer: Scorer,
        meta: Mapping[str, Any] | None = None,
        *,
        evidence: "Evidence | None" = None,
        classes: "LatentClasses | None" = None,
        forms: Mapping[str, list[str]] | None = None,
    ) -> None:
        if len(lexicon) != scorer.n_words:
            raise ValueError(f"{len(lexicon):,} words, but vectors for {scorer.n_words:,}")
        self.lexicon, self.scorer, self.meta = lexicon, scorer, dict(meta or {})
        self._evidence, self._classes, self._forms = evidence, classes, dict(forms or {})
        self._archive: Archive | None = None

    @classmethod
    def build(
        cls,
        corpus: Any,
        recipe: str = "default",
        *,
        examples: bool = True,
        seed: int = 0,
        n_threads: int | None = None,
        progress: bool | None = None,
        checkpoint: StrPath | None = None,
        checkpoint_interval: float | None = None,
        **options: Any,
    ) -> "Thesaurus":
        """Learn a thesaurus from a corpus, a table of triples, or counts from `plsi.corpus.count`.

        `recipe` is "default", "paper" or a baseline. `options` override the recipe's parameters (`k`, `beta`,
        `runs`, `threshold`...) or say how to read the corpus (`lang`, `parser`, `model`...).
        With `examples`, sentences of the corpus are kept for `explain`, and are saved with the thesaurus.
        `checkpoint` is a folder in which each fit is checkpointed, as `plsi.fit` describes.
        """
        from plsi.model.series import FitSeries
        from plsi.thesaurus.building import build

        fits = FitSeries(checkpoint, checkpoint_interval)
        return build(
            corpus,
            recipe,
            options,
            examples=examples,
            seed=seed,
            n_threads=n_threads,
            progress=progress,
            fits=fits,
        )

    @classmethod
    def from_model(
        cls,
        model: Any,
        words: Sequence[str] | None = None,
        *,
        contexts: Sequence[str] | None = None,
        counts: Any = None,
        measure: str = "skew",
        alpha: float = 0.99,
        merge: str = "mean",
        rate: float | None = None,
        seed: int = 0,
    ) -> "Thesaurus":
        """Compare the columns of a fitted model, or of a list of models fitted to the same matrix.

        `words` and `contexts` default to the model's column and row labels. Columns without counts are
        left out. Given `counts`, the matrix that was fitted, `explain` shows contexts as well as classes.
        """
        from plsi.thesaurus.building import from_models

        models = list(model) if isinstance(model, Sequence) else [model]
        scoring = {"measure": measure, "alpha": alpha, "merge": merge, "rate": rate, "seed": seed}
        return from_models(models, words, contexts, counts, scoring)

    def index(self, word: str) -> int:
        """The position of `word` in `words`, whatever its case or inflection. Raises `UnknownWord`."""
        return self.lexicon.index(word, "as a noun in the corpus")

    def similar(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        """The `n` most similar other words, best first; fewer if no more have a positive similarity."""
        (ids,), (scores,) = self.neighbours(min(whole_number("n", n, 0), len(self)), rows=[self.index(word)])
        return [
            (self.lexicon.words[i], score) for i, score in zip(ids, scores.tolist(), strict=True) if i >= 0
        ]

    def similarity(self, first: str, second: str) -> float:
        return float(self.similarities([self.index(first)], [self.index(second)], n_threads=1)[0])

    def explain(self, first: str, second: str, n: int = 5) -> "Explanation":
        """Up to `n` contexts and latent classes that two words share, and that set each apart."""
        from plsi.thesaurus.explanation import Explanation, compare_classes, compare_contexts

        n, pair = whole_number("n", n, 1), (self.index(first), self.index(second))
        return Explanation(
            self.lexicon.words[pair[0]],
            self.lexicon.words[pair[1]],
            self.similarity(first, second),
            *compare_contexts(self.evidence, pair, n),
            *compare_classes(self.classes, self.evidence, pair, n),
        )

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
            return empty_lists(len(rows), n)
        ids, scores = self.scorer.top(
            rows, min(n, len(self)), np.flatnonzero(allowed), resolve_threads(n_threads)
        )
        self._checked(scores)
        if n <= len(self):
            return ids, scores
        padding = (0, 0), (0, n - len(self))
        return np.pad(ids, padding, constant_values=-1), np.pad(scores, padding)

    def similarities(self, first: ArrayLike, second: ArrayLike, *, n_threads: int | None = None) -> Floats:
        """`similarity` for many pairs at once, given as positions in `words`."""
        first, second = self._positions("first", first), self._positions("second", second)
        if len(first) != len(second):
            raise InputError(f"first has {len(first):,} positions, but second has {len(second):,}")
        return self._checked(self.scorer.pairs(first, second, resolve_threads(n_threads)))

    def vectors(self) -> Floats:
        """One row per word, for tools that rank by cosine. Their ranking is close to ours, not the same."""
        return self._checked(self.scorer.vectors())

    # A look-up needs none of the next three, so they are imported and read on first use.

    @cached_property
    def evidence(self) -> "Evidence | None":
        """The words' counts by context, if they are known."""
        from plsi.thesaurus.evidence import Evidence

        if self._archive and "contexts" in self._archive:
            with self._archive.reading():
                return Evidence.from_archive(self._archive, len(self))
        return self._evidence

    @cached_property
    def classes(self) -> "LatentClasses | None":
        """The latent classes, which a baseline lacks."""
        from plsi.thesaurus.classes import LatentClasses

        if self._archive and "classes/p_z" in self._archive:
            with self._archive.reading():
                return LatentClasses.from_archive(self._archive, len(self))
        return self._classes

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The forms that the corpus showed for a word, commonest first."""
        return self._archive.json("forms", dict[str, list[str]]) if self._archive else self._forms

    def save(self, path: StrPath) -> None:
        members = {**self.lexicon.members(), **self.scorer.members("scorer"), "forms": self.forms}
        for part in (self.evidence, self.classes):
            members |= part.members() if part else {}
        write_archive(path, "thesaurus", self.meta, members)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Thesaurus":
        if not all(isinstance(archive.meta.get(part, {}), dict) for part in ("parameters", "corpus")):
            raise ValueError("the description is malformed")
        thesaurus = cls(Lexicon.from_archive(archive), load_scorer(archive, "scorer"), archive.meta)
        thesaurus._archive = archive
        return thesaurus

    def __repr__(self) -> str:
        from plsi.thesaurus.summary import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from plsi.thesaurus.summary import as_html

        return as_html(self)
