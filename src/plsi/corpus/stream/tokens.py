"""The whole corpus as one stream of integers, which every counter reads."""

from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from plsi.corpus.annotation import Pos
from plsi.corpus.parsers.language import language_of
from plsi.corpus.stream.examples import Examples
from plsi.io.spool import Spool
from plsi.matrix.csr import allocate
from plsi.matrix.rows import Integers
from plsi.scripts import CLAUSE, UNSPACED_LETTER, is_uncut

# Each sentence stands after one of these two types, and the stream ends in one. Their strings are empty.
DOCUMENT, SENTENCE = 0, 1
MARKERS = 2
PASSAGE = 400  # tokens
NAMED = 0.6  # of a name's uses within sentences have a capital
CHUNK = 1 << 19  # tokens that are counted at a time

# A noun and the word that is its context.
LINK = np.dtype(
    [
        ("position", np.int64),  # of the noun; for a row of a table, which has none, minus its count
        ("noun", np.int32),  # a type
        ("other", np.int32),  # a type
        ("word", np.int32),  # a string, such as "pick_up" where the other word is "picked"
        ("case", np.int32),  # a string
        ("offset", np.int8),  # from the noun to the other word, or as far as fits
        ("link", np.int8),
    ]
)
_IN_MEMORY = 1 << 25  # tokens
_FEW_TYPES, _SAMPLED_TOKENS = 500, 10_000  # for telling the language
_GOLDEN = np.int64(-0x61C8864680B583EB)  # 2^64 over the golden ratio


@dataclass(frozen=True)
class Tokens:
    """The stream holds *types*: each distinct (form, lemma, tag) of the corpus is one. It is read-only."""

    strings: list[str]
    lower: NDArray[np.int32]  # of each string
    stream: NDArray[np.int32]
    # For each type. Forms and lemmas are positions in `strings`.
    form: Integers
    lemma: Integers
    upos: Integers
    count: Integers  # 0 for the markers
    # For each sentence: the position of its marker (then of the last marker), and its code in `examples`.
    sentence_starts: Integers
    sentence_codes: Integers
    examples: Examples
    links: Spool  # of LINK
    n_trees: int
    lang: str | None
    n_repeated: int = 0  # tokens that have been overwritten with markers, as repeats

    def __post_init__(self) -> None:
        self.stream.flags.writeable = False

    @cached_property
    def language(self) -> str:
        """Without the region. Where parsed text does not tell, its words do."""
        if self.lang or len(self.count) < _FEW_TYPES:
            return (self.lang or "en").partition("-")[0]
        forms = self.form[self.stream[:_SAMPLED_TOKENS]].tolist()
        return language_of(" ".join(map(self.strings.__getitem__, forms)))

    def tagged(self, *tags: Pos) -> NDArray[np.bool_]:
        """Which types have one of these tags."""
        is_wanted = np.zeros(len(Pos), bool)
        is_wanted[list(tags)] = True
        return is_wanted.take(self.upos)

    def blank(self, dtype: DTypeLike) -> NDArray[Any]:
        """Room for a value at each position; in a temporary file if the stream is long."""
        return np.asarray(allocate(len(self.stream), dtype, len(self.stream) > _IN_MEMORY))

    def link_chunks(self) -> list[slice]:
        return [slice(at, at + CHUNK // 2) for at in range(0, len(self.links), CHUNK // 2)]

    @cached_property
    def linked(self) -> tuple[Integers, Integers]:
        """How many links each type has as a noun; and the cases that the links have, rising."""
        totals, has_case = np.zeros(len(self.count)), np.zeros(len(self.strings), bool)
        for chunk in self.link_chunks():
            links = self.links.read(chunk.start, chunk.stop)
            totals += np.bincount(links["noun"], (-links["position"]).clip(1), len(totals))
            has_case[links["case"]] = True
        return totals.astype(np.int64), np.flatnonzero(has_case)

    @cached_property
    def word(self) -> Integers:
        """Each type's lemma in lower case."""
        return self.lower[self.lemma].astype(np.int64)

    @cached_property
    def sentence_initial(self) -> Integers:
        """How often each type begins a sentence."""
        initial = np.bincount(self.stream[self.sentence_starts[:-1] + 1], minlength=len(self.count))
        return np.minimum(initial, self.count)

    @cached_property
    def is_name(self) -> NDArray[np.bool_]:
        """Which types have a capital, and a form that mostly has one within sentences too."""
        form = self.lower[self.form]
        has_capital, within = self.form != form, self.count - self.sentence_initial
        is_usual = np.bincount(form, within * has_capital) > NAMED * np.bincount(form, within)
        return has_capital & is_usual[form]

    @cached_property
    def is_unread(self) -> NDArray[np.bool_]:
        """Which types are in a script without spaces, if nothing has cut that text into words."""
        is_unread = np.zeros(len(self.form), bool)
        if CLAUSE.search(" ".join(filterfalse(str.isascii, self.strings))):
            types = np.flatnonzero(self.tagged(Pos.X))
            forms = [self.strings[form] for form in self.form[types].tolist()]
            if is_uncut(zip(forms, self.count[types].tolist(), strict=True)):
                is_unread[types] = [bool(UNSPACED_LETTER.search(form)) for form in forms]
        return is_unread

    @cached_property
    def n_unread(self) -> int:
        """The sentences that have such a type."""
        if not self.is_unread.any():
            return 0
        places = [np.flatnonzero(self.is_unread.take(self.stream[lo:hi])) + lo for lo, hi in self.chunks()]
        return len(np.unique(np.searchsorted(self.sentence_starts, np.concatenate(places))))

    def share_beside(self, of_types: NDArray[np.bool_], offset: int) -> NDArray[np.float64]:
        """The share of each type's tokens that have one of these types at `offset` from them."""
        counts = np.zeros(len(self.count))
        for start, end in self.chunks():
            places = np.flatnonzero(of_types.take(self.stream[start:end])) + start - offset
            np.add.at(counts, self.stream.take(places, mode="clip"), 1.0)
        return counts / self.count.clip(1)

    @cached_property
    def n_words(self) -> int:
        """In running text, punctuation included."""
        return sum(int(np.count_nonzero(self.stream[lo:hi] >= MARKERS)) for lo, hi in self.chunks())

    @property
    def has_table(self) -> bool:
        """Whether some words were counted in a table of triples, and not in running text."""
        return bool(self.count.sum() > self.n_words)

    def chunks(self) -> list[tuple[int, int]]:
        """The start and the end of runs of whole sentences."""
        firsts = np.searchsorted(self.sentence_starts, np.arange(0, len(self.stream), CHUNK))
        bounds = np.unique(self.sentence_starts[np.append(firsts, -1)])
        return list(pairwise(bounds.tolist()))

    def passages_at(self, positions: Integers) -> Integers:
        """Where the passage of each position begins: a document is cut after every PASSAGE tokens."""
        starts = np.concatenate(
            [[0], *(np.flatnonzero(self.stream[lo:hi] == DOCUMENT) + lo for lo, hi in self.chunks())]
        )
        origins = starts[np.searchsorted(starts, positions, "right") - 1]
        return positions - (positions - origins) % PASSAGE

    def codes_at(self, positions: Integers) -> Integers:
        """The code of the sentence that each position lies in."""
        return self.sentence_codes[np.searchsorted(self.sentence_starts, positions) - 1]


def lots(positions: Integers) -> NDArray[np.float32]:
    """A number from 0 to 1 for each position, evenly spread, by which to sample tokens."""
    spread = (positions * _GOLDEN).view(np.uint64) >> np.uint64(40)
    return spread.astype(np.float32) * np.float32(2**-24)
