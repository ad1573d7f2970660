"""Topics, and the documents that they were learnt from or applied to."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plsi.errors import real_number, whole_number
from plsi.lazy import LazyFunction, LazyMethod
from plsi.matrix.rows import Integers, largest
from plsi.model.backend import Floats
from plsi.model.fitted import Model
from plsi.topics.description.naming import Candidates
from plsi.topics.documents import SHOWN, Documents, Example, Input
from plsi.topics.fit.solution import Solution

READING = ("lang", "parser", "model", "field")  # of meta["corpus"]: other text is read with the same
_NAMING_WORDS = 3  # They name a topic that has no phrase.


@dataclass(eq=False, repr=False)
class Topics:
    """What the documents of a corpus are about. Make them with `build`, or open them with `plsi.load`.

    Topics are numbered from 0. In a notebook they show as a table, and `show` gives their whole page.

    Attributes:
        coherence: (k,): how often each topic's first ten words meet in a document (their NPMI), from -1 if
            they never do, through 0 by chance, to 1 if they never part. It is NaN where it is not known.
        subtopics: if `build` was asked for them, `Topics` that divide each of these; otherwise None.
        parents: the topic of each subtopic.
        misfits: excerpts of some documents that fit no topic.
        new_words: after `apply`, the words that the topics do not know, each with its number of documents.
        frequencies: how often each of `words` occurs in the documents.
        documents: their `lengths` are the numbers of words that were counted in each.
        meta: how the corpus was read.

    Example:
        >>> _ = plsi.demo.write_files(".")
        >>> topics = plsi.Topics.build("messages.csv", k=8)
        >>> topics.mixtures.shape
        (4004, 8)
    """

    kind = "topics"
    build = LazyFunction("plsi.topics.building")
    apply = LazyMethod("plsi.topics.building")
    transform = LazyMethod("plsi.topics.building")
    count = LazyMethod("plsi.topics.building")
    assign = LazyMethod("plsi.topics.assigning")
    rename = LazyMethod("plsi.topics.editing")
    merge = LazyMethod("plsi.topics.editing")
    split = LazyMethod("plsi.topics.editing")
    drop = LazyMethod("plsi.topics.editing")
    edit = LazyMethod("plsi.topics.editing")
    shares_by = LazyMethod("plsi.topics.trends.shares")
    trends = LazyMethod("plsi.topics.trends.shares")
    differences = LazyMethod("plsi.topics.trends.shares")
    summary = LazyMethod("plsi.topics.report.tables")
    to_frame = LazyMethod("plsi.topics.report.tables")
    write_table = LazyMethod("plsi.topics.report.tables")
    write_shares = LazyMethod("plsi.topics.report.tables")
    plot_words = LazyMethod("plsi.topics.report.plots")
    plot_trends = LazyMethod("plsi.topics.report.plots")
    listing = LazyMethod("plsi.topics.report.listing")
    _repr_html_ = LazyMethod("plsi.topics.report.listing")
    save = LazyMethod("plsi.topics.saving")
    from_archive = LazyFunction("plsi.topics.saving")
    show = LazyMethod("plsi.page.notebook")

    solution: Solution
    documents: Documents
    frequencies: NDArray[np.int64]
    coherence: NDArray[np.float64]
    phrases: list[list[int]]  # a column, then its words. With `forms`, they say how a text is read
    forms: dict[str, int]
    meta: dict[str, Any]
    seeds: dict[str, list[str]]  # of the first topics, by their names
    word_lists: dict[str, list[str]]  # "stop_words" and "term_list", for a refit
    given_names: dict[int, str] = field(default_factory=dict)  # by the user
    found_names: dict[int, str] = field(default_factory=dict)  # among the `candidates`
    candidates: Candidates | None = None
    quotes: list[list[Example]] = field(default_factory=list)  # of each topic
    misfits: list[str] = field(default_factory=list)
    new_words: list[tuple[str, int]] = field(default_factory=list)
    subtopics: "Topics | None" = None
    parents: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    input: Input | None = None

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name not in _INTERNAL]

    @property
    def model(self) -> Model:
        """The PLSI model behind the topics. Its `p_col_given_z` has each topic's weights for `words`."""
        return self.solution.model

    @property
    def k(self) -> int:
        """The number of topics."""
        return self.model.k

    @property
    def words(self) -> list[str]:
        """The words and terms that are counted."""
        return self.model.col_labels or []

    @property
    def ids(self) -> list[str]:
        """Of each document: the value of its `id` column, or else its file's name and its place there."""
        return self.documents.ids

    @property
    def mixtures(self) -> Floats:
        """(documents, k): each document's shares of the topics, which sum to 1.

        A document without a counted word has the topics' overall shares.
        """
        return self.model.p_z_given_row

    @property
    def shares(self) -> Floats:
        """(k,): the mean mixture of the documents that have a topic."""
        return self.model.p_z

    @property
    def stability(self) -> NDArray[np.floating]:
        """(k,): from 0 to 1, how well each topic recurs with another seed. It is NaN for topics of 0.2.0."""
        return self.solution.stability

    @property
    def names(self) -> list[str]:
        """Each topic's name: the one that you gave it, or else a phrase that is typical of it alone.

        Example:
            >>> _ = plsi.demo.write_files(".")
            >>> topics = plsi.Topics.build("messages.csv", k=8, seeds={"money back": ["refund"]})
            >>> topics.names[0]
            'money back'
        """
        return [self.given_names.get(z) or found_name(self, z) for z in range(self.k)]

    @cached_property
    def _p_word(self) -> Floats:
        return self.model.p_col_given_z.mean(axis=0).clip(np.finfo(np.float32).tiny)

    @cached_property
    def typicality(self) -> Floats:
        """(documents,): from 0 to 1, how well each would serve as an example. A copy of another has 0."""
        trust, central = self.documents.trust(), self.solution.typicality
        # Topics of release 0.2.0 do not know how central a document is.
        return (
            trust * central.clip(0) / central.max().clip(1e-9) if self.solution.classifier.single else trust
        )

    def top_words(self, z: int, n: int = 10, *, relevance: float = 1.0) -> list[tuple[str, float]]:
        """The most telling words of topic `z`, with their weights P(w|z).

        A `relevance` under 1 favours the words that other topics lack.

        Example:
            >>> _ = plsi.demo.write_files(".")
            >>> topics = plsi.Topics.build("messages.csv", k=8, seeds={"money back": ["refund"]})
            >>> "refund" in dict(topics.top_words(0, 3))
            True
        """
        weights = self.model.p_col_given_z[checked_number(self, z)]
        power = real_number("relevance", relevance, 0, 1) - 1
        # This is the relevance of Sievert and Shirley.
        best = largest(weights * self._p_word**power if power else weights, whole_number("n", n, 1))
        return [(self.words[at], float(weights[at])) for at in best.tolist()]

    def top_documents(self, z: int, n: int = 5) -> list[tuple[str, float]]:
        """The ids of the `n` most typical documents of topic `z`, with scores. `examples` gives texts.

        The score is the topic's share of the document, lowered if that is short or untypical.
        """
        scores = self.mixtures[:, checked_number(self, z)] * self.typicality
        return [(self.ids[at], float(scores[at])) for at in largest(scores, whole_number("n", n, 1)).tolist()]

    def examples(self, z: int, n: int = SHOWN) -> list[str]:
        """Up to `n` texts of topic `z`: the most central, and then those that show its other sides.

        They are excerpts in which addresses are masked. Topics built with `examples=False` have none.

        Example:
            >>> _ = plsi.demo.write_files(".")
            >>> topics = plsi.Topics.build("messages.csv", k=8, seeds={"money back": ["refund"]})
            >>> "refund" in topics.examples(0)[0]
            True
        """
        return [
            one.text for one in self.quotes[checked_number(self, z)][: whole_number("n", n, 1)] if one.text
        ]

    def describe(self) -> str:
        """One line, such as "32 topics in 9,960 documents, 9,412 words and terms"."""
        topics = f"{self.k:,} topic{'s' * (self.k > 1)}"
        subtopics = f" with {self.subtopics.k:,} subtopics" if self.subtopics else ""
        return f"{topics}{subtopics} in {len(self.ids):,} documents, {len(self.words):,} words and terms"

    def __repr__(self) -> str:
        return f"<plsi topics: {self.describe()}>"

    def __str__(self) -> str:
        return str(self.listing())


def checked_number(topics: Topics, z: int) -> int:
    return whole_number("a topic's number", z, 0, topics.k - 1)


def words_of(topics: Topics, z: int, n: int) -> str:
    return ", ".join(word for word, _ in topics.top_words(z, n))


def found_name(topics: Topics, z: int) -> str:
    return topics.found_names.get(z) or words_of(topics, z, _NAMING_WORDS)


def ranked_phrases(topics: Topics, sums: Floats | None = None) -> list[list[tuple[float, str]]]:
    """The best names for each topic, with their scores; or for the `sums` of topics that its columns mark."""
    mixtures, p_word = topics.mixtures, topics.model.p_col_given_z
    if sums is not None:
        mixtures, p_word = mixtures @ sums, (sums.T * topics.shares) @ p_word
    if not topics.candidates:
        return [[] for _ in p_word]
    # A word weighs as much in a topic as all the terms that have it.
    pairs = {(column, word) for column, *own in topics.phrases for word in own}
    columns, words = np.transpose(sorted(pairs))
    weights = np.array([np.bincount(words, row[columns]) for row in p_word], np.float32)
    return topics.candidates.ranked(mixtures, topics.solution.topic >= 0, weights)


def is_dropped(topics: Topics) -> NDArray[np.bool_]:
    """Which documents have no topic only because theirs was dropped."""
    solution, found = topics.solution, np.zeros(len(topics.ids), bool)
    if solution.evidence is not None and any(edit.kind == "drop" for edit in solution.edits):
        rows = np.flatnonzero(solution.topic < 0)
        found[rows] = solution.classifier.predict(solution.evidence.take(rows), 1).topic >= 0
    return found


def quotes_texts(topics: Topics) -> bool:
    return any(one.text for own in topics.quotes for one in own)


def children_of(topics: Topics) -> list[list[int]]:
    """The subtopics of each topic, largest first."""
    children: list[list[int]] = [[] for _ in range(topics.k)]
    for at in np.argsort(-topics.subtopics.shares, kind="stable").tolist() if topics.subtopics else ():
        children[topics.parents[at]].append(at)
    return children


_INTERNAL = {"kind", "from_archive", "solution", "phrases", "forms", "seeds", "word_lists", "given_names"}
_INTERNAL |= {"found_names", "candidates", "quotes", "input"}
