"""What a thesaurus and a network have in common. Exports, the page and evaluation read only this."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plsi.errors import InputError, whole_number
from plsi.io.storage import Archive
from plsi.lexicon import Lexicon, UnknownWord
from plsi.matrix.csr import Csr
from plsi.matrix.rows import only, row_of_entries, take_rows
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.entries import PARTS_OF_SPEECH, Entries
from plsi.similarity.listed import ListedScorer
from plsi.similarity.lists import Floats, Lists
from plsi.similarity.scorer import Positions, Scorer
from plsi.similarity.word_pairs import WordPairs

Ranking = list[tuple[str, float]]


class SimilarWords(ABC):
    """Words and their similarities. `meta` records the parameters and the corpus."""

    kind: ClassVar[str]
    finds_synonyms: ClassVar[bool] = False  # its neighbours stand in for a word, rather than share its topic

    def __init__(
        self, lexicon: Lexicon, scorer: Scorer, meta: Mapping[str, Any] | None, entries: Entries | None = None
    ) -> None:
        self.entries = entries or Entries.of_nouns(len(lexicon))
        if len(self.entries.word) != scorer.n_words:
            raise ValueError(f"{len(self.entries.word):,} words, but similarities for {scorer.n_words:,}")
        self.lexicon, self.scorer, self.meta = lexicon, scorer, dict(meta or {})
        self._archive: Archive | None = None

    @abstractmethod
    def index(self, word: str) -> int:
        """The position of `word` in `words`, whatever its case or inflection. Raises `UnknownWord`.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> thesaurus.words[thesaurus.index("Ship")]
            'ship'
        """

    @abstractmethod
    def describe(self) -> str:
        """The size and the main parameters, in one line.

        Example:
            >>> plsi.demo.build().describe()
            '... words, ... contexts; recipe default, ...'
        """

    @property
    @abstractmethod
    def frequencies(self) -> NDArray[Any] | None:
        """How often the corpus had each of `words`, or None if that is not known.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> int(thesaurus.frequencies[thesaurus.index("ship")]) > 100
            True
        """

    @property
    @abstractmethod
    def forms(self) -> dict[str, list[str]]:
        """For each word, the forms that the corpus showed, commonest first.

        Example:
            >>> plsi.Thesaurus.build(["Two ships met three ships and a boat."], parser="none").forms["ship"]
            ['ships']
        """

    def coordinated(self, first: Positions, second: Positions) -> NDArray[np.bool_]:
        """Which pairs of positions in `words` the corpus often joins, as in "north and south".

        Only a corpus with dependency trees shows that.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> thesaurus.coordinated(*thesaurus.lexicon.positions(["ship", "joy"]).reshape(2, 1)).tolist()
            [False]
        """
        return np.zeros(len(first), bool)

    @property
    def related_pairs(self) -> WordPairs | None:
        """Every relation that was found, both ways, as columns. It is None if none was looked for.

        Example:
            >>> thesaurus = plsi.Thesaurus.build(["A write-ahead log (WAL) is a file."], parser="none")
            >>> "variant" in thesaurus.related_pairs.relation
            True
        """
        return None

    @property
    def ambiguous(self) -> Mapping[int, list[Positions]]:
        """The common entries that have several senses. Each sense is a list of entries, most typical first.

        Example:
            >>> all(len(senses) > 1 for senses in plsi.demo.build().ambiguous.values())
            True
        """
        return {}

    @property
    def pos_names(self) -> tuple[str, ...]:
        """What to call each part of speech of the entries. It is "" where that is not known.

        Example:
            >>> plsi.demo.build().pos_names
            ('NOUN', 'VERB', 'ADJ')
        """
        return ("",) * len(PARTS_OF_SPEECH)

    @property
    def counts_contexts(self) -> bool:
        """Whether `frequencies` are totals of contexts, of which one occurrence can have several.

        Example:
            >>> plsi.demo.build().counts_contexts
            False
        """
        return False

    @property
    def language(self) -> str | None:
        """The corpus's language as a BCP 47 tag, or None if none is recorded.

        Example:
            >>> plsi.Thesaurus.build(["A ship met a boat."], lang="en", parser="none").language
            'en'
        """
        tag = str((self.meta.get("corpus") or {}).get("lang") or "").replace("_", "-")
        return tag if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", tag) else None

    @property
    def words(self) -> list[str]:
        """All the headwords. Methods that take or give positions mean positions in this list.

        Example:
            >>> "ship" in plsi.demo.build().words
            True
        """
        return list(self.lexicon.words)

    def __len__(self) -> int:
        return len(self.lexicon)

    def __contains__(self, word: object) -> bool:
        return word in self.lexicon

    def commonest_first(self) -> Positions:
        """The positions of all the words, from the commonest to the rarest.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> order = thesaurus.commonest_first()
            >>> bool(thesaurus.frequencies[order[0]] > thesaurus.frequencies[order[-1]])
            True
        """
        counts = self.frequencies
        return np.arange(len(self)) if counts is None else np.argsort(-counts, kind="stable")

    def words_of(self, pos: str) -> list[str]:
        """The words that can be that part of speech: "NOUN", "VERB" or "ADJ".

        Example:
            >>> "sail" in plsi.demo.build().words_of("VERB")
            True
        """
        return [
            self.lexicon.words[at]
            for at in np.flatnonzero(self.entries.of(np.arange(len(self)), pos) >= 0).tolist()
        ]

    def entry(self, word: str, pos: str | None = None) -> int:
        """The number of the entry for `word` as that part of speech, by default its commonest.

        An entry is a word in one part of speech. Entry i is word i in its commonest one.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> thesaurus.entry("ship") == thesaurus.index("ship")
            True
        """
        position = self.index(word)
        (entry,) = self.entries.of(np.array([position]), pos)
        if entry < 0:
            has = np.flatnonzero(self.entries.table[position] >= 0)
            own = " and ".join(PARTS_OF_SPEECH[at] for at in has)
            raise UnknownWord(f"{word!r} is no headword as {pos}, only as {own}", 0)
        return int(entry)

    def similar(self, word: str, n: int = 10, pos: str | None = None) -> Ranking:
        """The `n` most similar other words, each with its similarity, best first.

        In a thesaurus the variants of `word` come first. There are fewer than `n` if no more have a positive
        similarity. With `pos`, only words of that part of speech are given.

        Example:
            >>> "vessel" in dict(plsi.demo.build().similar("ship", n=5))
            True
        """
        rows = [self.entries.word[self.entry(word, pos)]]
        lists = self.neighbours(min(whole_number("n", n, 0), len(self)), rows=rows, pos=pos)
        return lists.named(self.lexicon.words)[0]

    def similarity(self, first: str, second: str, pos: str | None = None) -> float:
        """How alike two words are. In a default thesaurus that is from 0 to 1, and compares across words.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> thesaurus.similarity("ship", "boat") > thesaurus.similarity("ship", "joy")
            True
        """
        one, other = self.entries.word[[self.entry(first, pos), self.entry(second, pos)]]
        return float(self.similarities([one], [other], pos=pos, n_threads=1)[0])

    def neighbours(
        self,
        n: int = 10,
        *,
        rows: ArrayLike | None = None,
        among: ArrayLike | None = None,
        pos: str | None = None,
        n_threads: int | None = None,
    ) -> Lists:
        """`similar` for many words at once: two (rows, n) arrays, of positions in `words` and similarities.

        `rows` are the words to ask about and `among` those that may answer; both default to all.
        Each word is taken as `pos`, or else as its commonest part of speech, and gets words of the same one.
        Without `pos`, a thesaurus adds the variants and synonyms that are other parts of speech.
        Ties go to the earlier word. A short list is padded with position -1 and similarity 0.

        Example:
            >>> plsi.demo.build().neighbours(5, rows=[0, 1, 2]).ids.shape
            (3, 5)
        """
        n, rows = whole_number("n", n, 0), self._positions("rows", rows)
        allowed = np.zeros(len(self), bool)
        allowed[slice(None) if among is None else self._positions("among", among)] = True
        ids, scores = self._top_entries(self.entries.of(rows, pos), n, allowed[self.entries.word], n_threads)
        lists = Lists(np.where(ids >= 0, self.entries.word[ids], -1), scores)
        if pos is None and n and isinstance(self.scorer, ListedScorer):
            self._add_other_parts_of_speech(lists, rows, allowed, self.scorer.lists)
        return lists

    def _add_other_parts_of_speech(
        self, lists: Lists, rows: Positions, allowed: NDArray[np.bool_], listed: Csr
    ) -> None:
        """Merge in the listed pairs that cross parts of speech, such as "ischemia" and "ischemic"."""
        listed, (word, pos) = take_rows(listed, rows), (self.entries.word, self.entries.pos)
        crosses = pos[listed.indices] != pos[rows].repeat(np.diff(listed.indptr))
        listed = only(listed, crosses & allowed[word[listed.indices]])
        own = np.nonzero(lists.ids >= 0)
        row = np.append(own[0], row_of_entries(listed))
        ids = np.append(lists.ids[own], word[listed.indices])
        scores = np.append(lists.scores[own], self._checked(listed.data))
        order = np.lexsort((ids, -scores, row))
        order = order[np.sort(np.unique((row * len(self) + ids)[order], return_index=True)[1])]
        rank = np.arange(len(order)) - np.searchsorted(row[order], row[order])
        order, rank = order[rank < lists.ids.shape[1]], rank[rank < lists.ids.shape[1]]
        lists.ids[row[order], rank], lists.scores[row[order], rank] = ids[order], scores[order]

    def entry_neighbours(self, n: int) -> Lists:
        """For every entry, the `n` most similar entries of its part of speech.

        Example:
            >>> plsi.demo.build().entry_neighbours(3).ids.shape[1]
            3
        """
        everyone = np.arange(len(self.entries.word))
        return self._top_entries(everyone, min(n, len(self)), np.ones(len(everyone), bool), None)

    def neighbour_pairs(self, n: int) -> WordPairs:
        """Each word with its top `n`, in each of its parts of speech, as columns.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> len(thesaurus.neighbour_pairs(3)) >= 3 * len(thesaurus)
            True
        """
        (ids, scores), word = self.entry_neighbours(n), self.entries.word
        rows, is_listed = np.nonzero(ids >= 0)[0], ids >= 0
        return WordPairs.of(word[rows], word[ids[is_listed]], self.entries.pos[rows], scores[is_listed])

    def _top_entries(
        self, asking: Positions, n: int, allowed: NDArray[np.bool_], n_threads: int | None
    ) -> Lists:
        """Entry -1 gets an empty list."""
        require_memory(8 * n * len(asking), f"the top {n:,} of {len(asking):,} words", "ask for fewer")
        lists = Lists.empty(len(asking), n)
        for group in range(len(PARTS_OF_SPEECH)):
            own = np.flatnonzero((self.entries.pos[asking] == group) & (asking >= 0))
            others = np.flatnonzero(allowed & (self.entries.pos == group))
            if n and len(own) and len(others):
                width = min(n, len(others))
                ids, scores = self.scorer.top(asking[own], width, others, resolve_threads(n_threads))
                lists.ids[own, :width], lists.scores[own, :width] = ids, self._checked(scores)
        return lists

    def similarities(
        self, first: ArrayLike, second: ArrayLike, *, pos: str | None = None, n_threads: int | None = None
    ) -> Floats:
        """`similarity` for many pairs at once, given as positions in `words`.

        Without `pos`, two words are compared in the part of speech that suits both best.

        Example:
            >>> plsi.demo.build().similarities([0, 0], [0, 1]).shape
            (2,)
        """
        first, second = self._positions("first", first), self._positions("second", second)
        if len(first) != len(second):
            raise InputError(f"first has {len(first):,} positions, but second has {len(second):,}")
        one, other = (
            self.entries.shared(first, second)
            if pos is None
            else (self.entries.of(side, pos) for side in (first, second))
        )
        scores = self.scorer.pairs(one.clip(0), other.clip(0), resolve_threads(n_threads))
        return self._checked(scores) * ((one >= 0) & (other >= 0))

    def vectors(self) -> Floats:
        """One row per word, for tools that rank by cosine. Their ranking is close to ours, not the same.

        Example:
            >>> thesaurus = plsi.demo.build()
            >>> len(thesaurus.vectors()) == len(thesaurus)
            True
        """
        return self._checked(self.scorer.vectors()[: len(self)])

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
