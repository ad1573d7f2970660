"""Topics, and the documents that they were learnt from or applied to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, import_extra, real_number, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.lazy import LazyFunction, LazyMethod
from plsi.matrix.rows import largest
from plsi.model.backend import Floats
from plsi.model.fitted import Model
from plsi.topics.documents import Documents
from plsi.topics.groups import Groups
from plsi.topics.seeds import read_names
from plsi.topics.solution import Solution
from plsi.topics.tables import write_shares

NAMED_BY = 3  # words, unless the user names a topic


class Shares(NamedTuple):
    """The topics' shares in each category or period."""

    labels: list[str]
    sizes: NDArray[np.int64]  # documents with words
    shares: NDArray[np.float64]  # (labels, k): their mean mixture, or NaN if there are none
    period: str | None


@dataclass(eq=False, repr=False)
class Topics:
    """Make one with `build`, or open one with `plsi.load`. `meta` records how the corpus was read."""

    kind = "topics"
    build = LazyFunction("plsi.topics.building")
    apply = LazyMethod("plsi.topics.building")
    transform = LazyMethod("plsi.topics.building")
    count = LazyMethod("plsi.topics.building")

    solution: Solution
    documents: Documents
    frequencies: NDArray[np.int64]  # of each word in the documents
    coherence: NDArray[np.float64]  # the NPMI of each topic's top ten words, over the documents
    phrases: list[list[int]]  # a column, then its words. With `forms`, they say how a text is read
    forms: dict[str, int]
    meta: dict[str, Any]
    seeds: dict[str, list[str]]  # of the first topics, by their names
    word_lists: dict[str, list[str]]  # "stop_words" and "term_list", for a refit
    given_names: dict[int, str] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        """The topics as a PLSI model, with a row for each document and a column for each word."""
        return self.solution.model

    @property
    def k(self) -> int:
        return self.model.k

    @property
    def words(self) -> list[str]:
        return self.model.col_labels or []

    @property
    def ids(self) -> list[str]:
        return self.documents.ids

    @property
    def mixtures(self) -> Floats:
        """(documents, k). A document without a counted word has the topics' overall shares."""
        return self.model.p_z_given_row

    @property
    def shares(self) -> Floats:
        """The mean mixture of the documents that have words."""
        return self.model.p_z

    @property
    def names(self) -> list[str]:
        """Those that were given, or else each topic's first words."""
        return [self.given_names.get(z) or self.words_for(z) for z in range(self.k)]

    def words_for(self, z: int, n: int = NAMED_BY) -> str:
        return ", ".join(word for word, _ in self.top_words(z, n))

    def rename(self, names: Mapping[int, str] | StrPath, *, encoding: str | None = None) -> None:
        """By their numbers, or from the table that the page downloads. An empty name takes one back."""
        names = names if isinstance(names, Mapping) else read_names(names, self.k, encoding)
        checked = {self._topic(z): " ".join(str(name).split()) for z, name in names.items()}
        self.given_names = {z: name for z, name in (self.given_names | checked).items() if name}

    def _topic(self, z: int) -> int:
        return whole_number("z", z, 0, self.k - 1)

    @cached_property
    def p_word(self) -> Floats:
        """Each word's weight in the mean topic."""
        return self.model.p_col_given_z.mean(axis=0).clip(np.finfo(np.float32).tiny)

    def relevances(self, z: int, relevance: float) -> Floats:
        """P(w|z) / P(w)^(1 - relevance) for each word, after Sievert and Shirley."""
        power = real_number("relevance", relevance, 0, 1) - 1
        return self.model.p_col_given_z[self._topic(z)] * (self.p_word**power if power else 1)

    def top_words(self, z: int, n: int = 10, *, relevance: float = 1.0) -> list[tuple[str, float]]:
        """The most telling words of topic `z`, with their weights P(w|z).

        A `relevance` under 1 favours the words that other topics lack.
        """
        best = largest(self.relevances(z, relevance), whole_number("n", n, 1))
        return [(self.words[at], float(self.model.p_col_given_z[z, at])) for at in best.tolist()]

    def top_documents(self, z: int, n: int = 5) -> list[tuple[str, float]]:
        """The ids of the typical documents, each with the topic's share of it, lowered if it is short."""
        ((positions, scores),) = self.documents.typical(
            self.mixtures, [self._topic(z)], whole_number("n", n, 1)
        )
        return [(self.ids[at], score) for at, score in zip(positions.tolist(), scores.tolist(), strict=True)]

    def shares_by(
        self, by: str | Iterable[Any], *, period: str | None = None, date_order: str | None = None
    ) -> Shares:
        """By a column that `build` was given as `by`, or by a category or a date for each document."""
        if not isinstance(by, str):
            if len(cells := list(by)) != len(self.ids):
                raise InputError(f"by has {len(cells):,} values for {len(self.ids):,} documents")
            groups = Groups.of(cells, str(getattr(by, "name", None) or "value"), "by", period, date_order)
        elif by in self.documents.groups and not (period or date_order):
            groups = self.documents.groups[by]
        else:
            raise InputError(f"give by={by!r:.60} and its options to build, or give the column's values here")
        numbers = np.where(self.documents.lengths > 0, groups.of_document + 1, 0)
        sizes = np.bincount(numbers, minlength=len(groups.labels) + 1)[1:]
        totals = [np.bincount(numbers, column, len(sizes) + 1)[1:] for column in self.mixtures.T]
        shares = np.column_stack(totals) / np.where(sizes, sizes, np.nan)[:, None]
        return Shares(groups.labels, sizes, shares, groups.period)

    def _headings(self) -> list[str]:
        return [
            f"topic {z}" + (f": {name}" if (name := self.given_names.get(z)) else "") for z in range(self.k)
        ]

    def _keys(self) -> dict[str, Any]:
        lengths = self.documents.lengths
        main = [z if z >= 0 else None for z in np.where(lengths, self.mixtures.argmax(axis=1), -1).tolist()]
        return {"position": range(len(lengths)), "id": self.ids, "words": lengths.tolist(), "topic": main}

    def to_frame(self) -> Any:
        """A pandas frame with a row for each document, in the input's order.

        It has the id, the number of counted words, the largest topic if there are any, and the mixture.
        """
        pandas = import_extra("pandas", "pandas")
        keys = pandas.DataFrame(self._keys()).astype({"topic": "Int64"}).set_index("position")
        return keys.join(pandas.DataFrame(self.mixtures, columns=self._headings()))

    def write_table(self, path: StrPath, *, force: bool = False) -> None:
        """What `to_frame` has, as CSV or TSV by the suffix."""
        write_shares(path, self._keys(), self._headings(), self.mixtures, force)

    def write_shares(self, path: StrPath, *, force: bool = False) -> None:
        """The shares by each column that `build` was given, as CSV or TSV by the suffix."""
        found = {name: self.shares_by(name) for name in self.documents.groups}
        if not found:
            raise InputError(f"{path}: there are no groups to write; name a column (--by)")
        keys = {
            "column": [name for name, one in found.items() for _ in one.labels],
            "group": [label for one in found.values() for label in one.labels],
            "documents": [size for one in found.values() for size in one.sizes.tolist()],
        }
        write_shares(path, keys, self._headings(), np.vstack([one.shares for one in found.values()]), force)

    def save(self, path: StrPath, *, force: bool = False) -> None:
        meta, members = self.solution.contents(evidence=bool(self.documents.excerpts))
        members |= self.documents.members() | {name: getattr(self, name) for name in _MEMBERS}
        write_archive(path, self.kind, meta | {"topics": self.meta}, members, force=force)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Topics":
        solution = Solution.from_archive(archive)
        model = solution.model
        topics = cls(
            solution,
            Documents.from_archive(archive, model.shape[0]),
            archive.array("frequencies", np.int64),
            archive.array("coherence", np.float64),
            archive.json("phrases", list[list[int]]),
            archive.json("forms", dict[str, int]),
            dict(archive.meta["topics"]),
            archive.json("seeds", dict[str, list[str]]),
            archive.json("word_lists", dict[str, list[str]]),
            {int(z): name for z, name in archive.json("given_names", dict[str, str]).items()},
        )
        numbers = {word for phrase in topics.phrases for word in phrase[1:]}
        if not (
            topics.frequencies.shape == (len(topics.words),) == model.shape[1:]
            and topics.coherence.shape == (model.k,)
            and (np.abs(topics.coherence) < 2).all()
            and np.isfinite(model.p_z_given_row).all()
            and all(len(phrase) > 1 and 0 <= phrase[0] < len(topics.words) for phrase in topics.phrases)
            and len(topics.documents.excerpts) in (0, model.k)
            and numbers == set(range(1, len(numbers) + 1)) >= set(topics.forms.values())
            and all(isinstance(topics.meta["corpus"][name], str | list | None) for name in READING)
        ):
            raise ValueError("the parts of the topics do not fit together")
        model.row_labels = topics.ids
        return topics

    def describe(self) -> str:
        """Such as "32 topics in 9,960 documents, 9,412 words and terms"."""
        topics = f"{self.k:,} topic{'s' * (self.k > 1)}"
        return f"{topics} in {len(self.ids):,} documents, {len(self.words):,} words and terms"

    def __repr__(self) -> str:
        return f"<plsi topics: {self.describe()}>"

    def _lines(self, n: int) -> Iterable[tuple[int, str, str]]:
        for z in range(self.k):
            name = f"{self.given_names[z]}: " if z in self.given_names else ""
            yield z, f"{self.shares[z]:.1%}", name + self.words_for(z, n)

    def listing(self, n: int = 10) -> str:
        """A line for each topic: its number, its share and its first `n` words."""
        width = len(str(self.k - 1))
        return "\n".join(f"{z:{width}} {share:>6}  {words}" for z, share, words in self._lines(n))

    __str__ = listing

    def _repr_html_(self) -> str:
        from html import escape

        rows = "".join(
            f"<tr><td>{z}</td><td>{share}</td><td style='text-align:left'>{escape(words)}</td></tr>"
            for z, share, words in self._lines(10)
        )
        head = "<tr><th>topic</th><th>share</th><th style='text-align:left'>words</th></tr>"
        return f"<p>{self.describe()}</p><table>{head}{rows}</table>"


READING = ("lang", "parser", "model", "field")  # of meta["corpus"]: other text is read with the same
_MEMBERS = ("frequencies", "coherence", "phrases", "forms", "seeds", "word_lists", "given_names")
