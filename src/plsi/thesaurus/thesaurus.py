"""The finished thesaurus: queries, saving and loading. Nothing here imports SciPy."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, one_of, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.lazy import LazyFunction
from plsi.lexicon import Lexicon
from plsi.similarity.dense import DenseScorer
from plsi.similarity.entries import PARTS_OF_SPEECH, Entries
from plsi.similarity.listed import ListedScorer
from plsi.similarity.scorer import Positions, Scorer
from plsi.similarity.sparse import SparseScorer
from plsi.similarity.word_pairs import WordPairs
from plsi.similarity.words import Ranking, SimilarWords
from plsi.thesaurus.classes import LatentClasses
from plsi.thesaurus.evidence import Evidence
from plsi.thesaurus.relations.table import RELATIONS, Relations
from plsi.thesaurus.senses import Sense, SenseGroups, described

if TYPE_CHECKING:
    from plsi.thesaurus.explanation import Explanation

_SCORERS = {scorer.kind: scorer for scorer in (DenseScorer, ListedScorer, SparseScorer)}
_DESCRIBED = ("k", "beta", "runs", "measure", "threshold")
_SEARCHED_FOR_SENSES = 3000  # commonest entries, in exports and the page; each takes half a millisecond


class Thesaurus(SimilarWords):
    """The words of a corpus, how alike they are, and which are synonyms.

    Make one with `build` or `from_model`, or open one with `plsi.load`. A look-up forgives letter case,
    Unicode forms, `_` for a blank, and the inflections that the corpus showed. Any other word raises
    `UnknownWord`, which is both a `KeyError` and a `ValueError`.

    Attributes:
        meta: The recipe, its parameters and a description of the corpus.

    Example:
        >>> thesaurus = plsi.demo.build()
        >>> "ship" in thesaurus
        True
    """

    kind = "thesaurus"
    finds_synonyms = True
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
        entries: Entries | None = None,
        relations: Relations | None = None,
    ) -> None:
        super().__init__(lexicon, scorer, meta, entries)
        self._relations = relations
        self._evidence, self._classes, self._forms = evidence, classes, dict(forms or {})

    def index(self, word: str) -> int:
        return self.lexicon.index(
            word,
            f"as a {'noun' if self.entries.tagging == 'nouns' else 'noun, verb or adjective'} in the corpus",
        )

    def related(self, word: str, relation: str, pos: str | None = None) -> Ranking:
        """The words in that relation to `word`, each with the chance that it holds, surest first.

        The relations are "synonym", "variant", "opposite", "broader" and "narrower". Only the default recipe
        finds them. The Solr export has the synonyms and variants whose chance is 0.5 or more.

        Example:
            >>> thesaurus = plsi.Thesaurus.build(["A write-ahead log (WAL) is a file."], parser="none")
            >>> [word for word, confidence in thesaurus.related("WAL", "variant")]
            ['write-ahead log']
        """
        number, entry = RELATIONS.index(one_of("relation", relation, RELATIONS)), self.entry(word, pos)
        if (table := self.relations) is None:
            raise InputError(
                "this thesaurus has no relations; build it with the default recipe of this release"
            )
        rows = table.rows_of(entry)
        rows = rows[table.relation[rows] == number]
        others = self.entries.word[table.second[rows]].tolist()
        return [
            (self.lexicon.words[at], p) for at, p in zip(others, table.confidence[rows].tolist(), strict=True)
        ]

    def senses(self, word: str, n: int = 10, pos: str | None = None) -> list[Sense]:
        """The neighbours of `word` in groups of up to `n`, one for each sense, the weightiest first.

        Each sense has `words`, typical `contexts`, and a `sentence` of the corpus or None.

        Example:
            >>> len(plsi.demo.build().senses("ship", n=3)[0].words)
            3
        """
        entry, n = self.entry(word, pos), whole_number("n", n, 1)
        groups = [group[:n] for group in self._sense_groups.of(entry)]
        # A group may have one word in two parts of speech.
        words = [[self.lexicon.words[at] for at in dict.fromkeys(self.entries.word[one])] for one in groups]
        return described(groups, entry, words, self.evidence)

    @cached_property
    def _sense_groups(self) -> SenseGroups:
        if not isinstance(self.scorer, ListedScorer):
            raise InputError("this thesaurus has no senses; build it with the default recipe")
        return SenseGroups(self.scorer, self.entries.counts)

    def explain(self, first: str, second: str, n: int = 5, pos: str | None = None) -> "Explanation":
        """Why two words are alike: their relations, and up to `n` contexts and classes of each kind.

        The result prints as a report, and has `to_dict()`. Its `relations` have confidences and reasons.
        `shared_contexts` and `shared_classes` are what both words have. `first_contexts`, `first_classes`,
        `second_contexts` and `second_classes` set each word apart.

        Example:
            >>> thesaurus = plsi.Thesaurus.build(["A write-ahead log (WAL) is a file."], parser="none")
            >>> print(thesaurus.explain("WAL", "write-ahead log").relations[0])
            variant  (98%)  the text defines "WAL" as "write-ahead log"
        """
        from plsi.thesaurus.explanation import Explanation, compare_classes, compare_contexts, relations_of

        n, one, other = (
            whole_number("n", n, 1),
            np.array([self.entry(first, pos)]),
            np.array([self.entry(second, pos)]),
        )
        (one,), (other,) = self.entries.shared(one, other) if pos is None else (one, other)
        pair = int(one), int(other)
        return Explanation(
            self.lexicon.words[self.entries.word[one]],
            self.lexicon.words[self.entries.word[other]],
            self.similarity(first, second, pos),
            relations_of(self.relations, self.entries, pair, pos is None),
            *compare_contexts(self.evidence, pair, n),
            *compare_classes(self.classes, self.evidence, pair, n),
        )

    @property
    def frequencies(self) -> NDArray[Any] | None:
        return (
            self.evidence.frequencies if self.counts_contexts and self.evidence else self.entries.frequencies
        )

    @property
    def counts_contexts(self) -> bool:
        # A thesaurus of models, or of 0.1.0, knows only the totals of its contexts.
        return self.entries.counts is None

    @property
    def pos_names(self) -> tuple[str, ...]:
        return ("", "VERB", "") if self.entries.tagging == "guessed" else PARTS_OF_SPEECH

    @cached_property
    def ambiguous(self) -> dict[int, list[Positions]]:
        from threadpoolctl import threadpool_limits

        if self.entries.counts is None or not isinstance(self.scorer, ListedScorer):
            return {}
        commonest = np.argsort(-self.entries.counts, kind="stable")[:_SEARCHED_FOR_SENSES].tolist()
        with threadpool_limits(1, "blas"):  # The products are so small that threads would slow them.
            return {entry: groups for entry in commonest if len(groups := self._sense_groups.of(entry)) > 1}

    @cached_property
    def related_pairs(self) -> WordPairs | None:
        if (table := self.relations) is None:
            return None
        word, pos = self.entries.word, self.entries.pos
        pairs = WordPairs.of(word[table.first], word[table.second], pos[table.first], table.confidence)
        relation, reason = (
            np.array(RELATIONS, object)[table.relation],
            np.array(table.reasons, object)[table.reason],
        )
        return replace(pairs, relation=relation, confidence=table.confidence, reason=reason)

    def coordinated(self, first: Positions, second: Positions) -> NDArray[np.bool_]:
        if self.evidence is None:
            return super().coordinated(first, second)
        return self.evidence.coordinated(self.lexicon, first, second)

    # A look-up needs none of the next four, so they are read on first use.

    @cached_property
    def evidence(self) -> Evidence | None:
        """The words' counts by context, or None if they are not known.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> thesaurus.evidence.counts.shape[1] == len(thesaurus.evidence.contexts)
            True
        """
        if self._archive and "contexts" in self._archive:
            with self._archive.reading():
                return Evidence.from_archive(self._archive, self.scorer.n_words)
        return self._evidence

    @cached_property
    def classes(self) -> LatentClasses | None:
        """The latent classes of one fit, each with its likeliest `words` and `contexts`. A baseline has None.

        Example:
            >>> len(plsi.demo.build().classes.words[0])
            10
        """
        if self._archive and "classes/p_z" in self._archive:
            with self._archive.reading():
                return LatentClasses.from_archive(self._archive, self.scorer.n_words)
        return self._classes

    @cached_property
    def relations(self) -> Relations | None:
        """The table of relations between entries, which `related` reads. Other recipes have None.

        Example:
            >>> bool(plsi.demo.build().relations.confidence.max() <= 1)
            True
        """
        if self._archive and "relations/first" in self._archive:
            with self._archive.reading():
                return Relations.from_archive(self._archive, self.scorer.n_words)
        return self._relations

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        return self._archive.json("forms", dict[str, list[str]]) if self._archive else self._forms

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the thesaurus to a file, for `plsi.load`.

        The file quotes sentences of the corpus, unless it was built with `examples=False`. Without `force`, a
        file that plsi did not write is never replaced.

        Example:
            >>> plsi.demo.build().save("demo.plsi")
            >>> "ship" in plsi.load("demo.plsi")
            True
        """
        members = {**self.lexicon.members(), **self.scorer.members("scorer"), "forms": self.forms}
        for part in (self.entries, self.evidence, self.classes, self.relations):
            members |= part.members() if part else {}
        write_archive(path, "thesaurus", self.meta, members, force=force)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Thesaurus":
        if not all(isinstance(archive.meta.get(part, {}), dict) for part in ("parameters", "corpus")):
            raise ValueError("the description is malformed")
        scorer = _SCORERS[archive.json("scorer")["kind"]].from_archive(archive, "scorer")
        lexicon = Lexicon.from_archive(archive)
        thesaurus = cls(lexicon, scorer, archive.meta, entries=Entries.from_archive(archive, len(lexicon)))
        thesaurus._archive = archive
        return thesaurus

    def describe(self) -> str:
        sizes = f"{len(self):,} words"
        if self.evidence:
            sizes += f", {len(self.evidence.contexts):,} contexts"
        parameters = self.meta.get("parameters", {})
        settings = [f"recipe {self.meta['recipe']}"] if "recipe" in self.meta else []
        settings += [f"{name}={parameters[name]}" for name in _DESCRIBED if parameters.get(name) is not None]
        return "; ".join(filter(None, [sizes, ", ".join(settings)]))
