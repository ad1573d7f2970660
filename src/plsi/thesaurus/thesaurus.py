"""The finished thesaurus: queries, saving and loading. Nothing here imports SciPy."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.lazy import LazyFunction
from plsi.lexicon import Lexicon
from plsi.similarity.dense import DenseScorer
from plsi.similarity.listed import ListedScorer
from plsi.similarity.scorer import Positions, Scorer
from plsi.similarity.sparse import SparseScorer
from plsi.similarity.words import SimilarWords
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence

if TYPE_CHECKING:
    from plsi.thesaurus.explanation import Explanation

_SCORERS = {scorer.kind: scorer for scorer in (DenseScorer, ListedScorer, SparseScorer)}
_DESCRIBED = ("k", "beta", "runs", "measure", "threshold")


class Thesaurus(SimilarWords):
    """Words and their similarities. Make one with `build` or `from_model`, or open one with `plsi.load`.

    `meta` records the recipe, its parameters and the corpus.
    """

    kind = "thesaurus"
    build = LazyFunction("plsi.thesaurus.building")
    from_model = LazyFunction("plsi.thesaurus.building")

    def __init__(
        self,
        lexicon: Lexicon,
        scorer: Scorer,
        meta: Mapping[str, Any] | None = None,
        *,
        evidence: Evidence | None = None,
        classes: LatentClasses | None = None,
        forms: Mapping[str, list[str]] | None = None,
    ) -> None:
        super().__init__(lexicon, scorer, meta)
        self._evidence, self._classes, self._forms = evidence, classes, dict(forms or {})

    def index(self, word: str) -> int:
        return self.lexicon.index(word, "as a noun in the corpus")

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

    @property
    def frequencies(self) -> NDArray[Any] | None:
        return self.evidence.frequencies if self.evidence else None

    def coordinated(self, first: Positions, second: Positions) -> NDArray[np.bool_]:
        if self.evidence is None:
            return super().coordinated(first, second)
        return self.evidence.coordinated(self.lexicon, first, second)

    # A look-up needs none of the next three, so they are read on first use.

    @cached_property
    def evidence(self) -> Evidence | None:
        """The words' counts by context, if they are known."""
        if self._archive and "contexts" in self._archive:
            with self._archive.reading():
                return Evidence.from_archive(self._archive, len(self))
        return self._evidence

    @cached_property
    def classes(self) -> LatentClasses | None:
        """The latent classes, which a baseline lacks."""
        if self._archive and "classes/p_z" in self._archive:
            with self._archive.reading():
                return LatentClasses.from_archive(self._archive, len(self))
        return self._classes

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The forms that the corpus showed for a word, commonest first."""
        return self._archive.json("forms", dict[str, list[str]]) if self._archive else self._forms

    def save(self, path: StrPath, *, force: bool = False) -> None:
        members = {**self.lexicon.members(), **self.scorer.members("scorer"), "forms": self.forms}
        for part in (self.evidence, self.classes):
            members |= part.members() if part else {}
        write_archive(path, "thesaurus", self.meta, members, force=force)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Thesaurus":
        if not all(isinstance(archive.meta.get(part, {}), dict) for part in ("parameters", "corpus")):
            raise ValueError("the description is malformed")
        scorer = _SCORERS[archive.json("scorer")["kind"]].from_archive(archive, "scorer")
        thesaurus = cls(Lexicon.from_archive(archive), scorer, archive.meta)
        thesaurus._archive = archive
        return thesaurus

    def describe(self) -> str:
        """Such as "5,058 words, 5,027 contexts; recipe paper, k=100, beta=0.86"."""
        sizes = f"{len(self):,} words"
        if self.evidence:
            sizes += f", {len(self.evidence.contexts):,} contexts"
        parameters = self.meta.get("parameters", {})
        settings = [f"recipe {self.meta['recipe']}"] if "recipe" in self.meta else []
        settings += [f"{name}={parameters[name]}" for name in _DESCRIBED if parameters.get(name) is not None]
        return "; ".join(filter(None, [sizes, ", ".join(settings)]))
