"""The network that users query."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plsi.errors import InputError, PlsiWarning, whole_number
from plsi.io.files import StrPath
from plsi.io.storage import Archive, write_archive
from plsi.lazy import LazyFunction
from plsi.lexicon import UnknownWord
from plsi.matrix.rows import offsets
from plsi.network.activation import OVERFLOW, Nodes
from plsi.network.cohesion import Cohesion, cohesion
from plsi.network.neighbours import Neighbours, Profiles
from plsi.network.ranking import most_active
from plsi.network.reading import NodeFinder, Reading, Text
from plsi.network.weights import Gain, Weights, checked_activation
from plsi.runtime.memory import require_memory
from plsi.runtime.threads import resolve_threads
from plsi.similarity.lists import Floats
from plsi.similarity.scorer import Scorer
from plsi.similarity.words import Ranking, SimilarWords

_TEXTS_AT_ONCE = 1024


class Trace(NamedTuple):
    """activation[t] is the state once reading.words[t] has been fed."""

    reading: Reading
    activation: Floats


class Network(SimilarWords):
    """Words, their neighbours, and the links that activation spreads along.

    Each word is a *node*. Reading a text gives *activation* to its nodes, and their links pass it on. The
    most active words are the text's *context words*, and include words that it never uses.

    Make a network with `build`, `from_thesaurus` or `from_matrix`, or open one with `plsi.load`. A *text* is
    a list of lemmas, or a string, in which the network finds the forms that its corpus showed.

    Example:
        >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
        >>> [word for word, _ in network.context("The ship was late.", absent=True)]
        ['sea']
    """

    kind = "network"
    build = LazyFunction("plsi.network.building")
    from_thesaurus = LazyFunction("plsi.network.building")
    from_matrix = LazyFunction("plsi.network.building")

    def __init__(
        self,
        finder: NodeFinder,
        similar: Scorer,
        weights: Weights,
        meta: Mapping[str, Any],
        frequencies: NDArray[np.int64] | None = None,
    ) -> None:
        super().__init__(finder.lexicon, similar, meta)
        self.finder, self._weights, self._frequencies = finder, weights, frequencies

    def with_activation(self, *, alpha: float | None = None, gain: Gain = "auto") -> "Network":
        """The same words and links, with activation that fades and spreads at other rates.

        Args:
            alpha: The share of its activation that a node keeps at each step. None keeps this network's.
            gain: How strongly the links pass activation on; with `alpha` it must be under 1. "auto" is
                0.7 (1 - alpha), 0 turns the links off, and None uses their weights as they are.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.with_activation(gain=0).context("ship")
            [('ship', 2.0)]
        """
        alpha, gain = checked_activation(self.alpha if alpha is None else alpha, gain)
        meta = {**self.meta, "parameters": {**self.meta["parameters"], "alpha": alpha, "gain": gain}}
        weights = replace(self._weights, alpha=alpha, gain=gain)
        return Network(self.finder, self.scorer, weights, meta, self.frequencies)

    # Words and links

    def index(self, word: str) -> int:
        """The position of `word` in `words` and in every vector. Raises `UnknownWord` if it is no node."""
        scope = "among the labels" if self.frequencies is None else "in the corpus"
        try:
            return self.lexicon.index(word, scope)
        except UnknownWord as error:
            if self.frequencies is None or not error.count:
                raise
            message = (
                f"{word!r} is in the corpus ({error.count:,} times), but not among the {len(self):,} nodes"
            )
            raise UnknownWord(message, error.count) from None

    @property
    def frequencies(self) -> NDArray[np.int64] | None:
        """How often the corpus has each word, or None if the network was not built from a corpus."""
        return self._frequencies

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The other forms that stand for a word, commonest first."""
        forms: dict[str, list[str]] = {}
        for form, word in self.lexicon.aliases.items():
            forms.setdefault(word, []).append(form)
        return forms

    @property
    def alpha(self) -> float:
        """The share of its activation that a node keeps at each step."""
        return self._weights.alpha

    @property
    def energy(self) -> Floats:
        """The activation that each word gets when a text has it. Words that tell a subject get more."""
        return self._weights.energy.copy()

    @property
    def n_links(self) -> int:
        """The number of links. One from x to y and one from y to x count as two."""
        return self._weights.links.nnz

    @property
    def links(self) -> Any:
        """The weights as a SciPy array K: at each step, activation flows from j to i by K[i, j]."""
        from scipy import sparse

        links = self._weights.rule.links
        return sparse.csr_array((links.data, links.indices, links.indptr), links.shape, copy=True)

    def _largest(self, vectors: Floats, n: int, n_threads: int = 1) -> list[Ranking]:
        n = min(whole_number("n", n, 0), len(self))
        return most_active(np.ascontiguousarray(vectors), n, n_threads).named(self.lexicon.words)

    def associates(self, word: str, n: int = 10) -> Ranking:
        """The words that `word` passes most activation to in one step, with the weights of those links.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> [(word, round(weight, 2)) for word, weight in network.associates("ship")]
            [('sea', 0.35)]
        """
        links = self._weights.rule.links
        entries = np.flatnonzero(links.indices == self.index(word))
        targets = np.searchsorted(links.indptr, entries, "right") - 1
        weights = np.zeros((1, len(self)), np.float32)
        weights[0, targets] = links.data[entries]
        return self._largest(weights, n)[0]

    # Activation

    def read(self, text: Text) -> Reading:
        """The words and terms of `text` that are nodes. There may be none.

        Returns:
            Their `words`, their `nodes`, and the `positions` and `ends` of each in the text.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> reading = network.read("The ship put to sea.")
            >>> reading.words, reading.positions.tolist()
            (['ship', 'sea'], [4, 16])
        """
        nodes, starts, ends = self.finder.locate(text)
        words = [self.lexicon.words[node] for node in nodes.tolist()]
        return Reading(words, nodes, starts, ends)

    def _known(self, text: Text) -> Reading:
        reading = self.read(text)
        if not reading.words:
            raise InputError("the text is empty, or has no word that the network knows")
        return reading

    def _states(self, nodes: Nodes, n_threads: int | None) -> Iterator[Floats]:
        """The activation after each step, in runs, for as long as it is finite."""
        done = 0
        for states in self._weights.rule.steps(nodes, resolve_threads(n_threads)):
            if not states[-1].max() < OVERFLOW:
                finite = int(np.argmin(states.max(1) < OVERFLOW))
                message = (
                    f"activation diverges, so the trace stops after {done + finite:,} of {len(nodes):,} steps"
                )
                warnings.warn(message, PlsiWarning, stacklevel=3)
                yield states[:finite]
                return
            yield states
            done += len(states)

    def trace(self, text: Text, words: Iterable[str] | None = None, *, n_threads: int | None = None) -> Trace:
        """The activation of `words`, or of all words, after each known word of `text`.

        With a gain of None, activation may grow without end, and the trace stops before it overflows.

        Returns:
            The `reading` of the text, and the `activation` as an array with a row for each step.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.trace("The ship put to sea.", ["ship"]).activation.tolist()
            [[1.0], [0.5]]
        """
        reading = self._known(text)
        chosen = [words] if isinstance(words, str) else words
        columns = slice(None) if chosen is None else [self.index(word) for word in chosen]
        shape = len(reading.nodes), len(self._weights.energy[columns])
        require_memory(4 * shape[0] * shape[1], f"a trace of {shape[0]:,} steps", "name the words to follow")
        activation, done = np.empty(shape, np.float32), 0
        for states in self._states(reading.nodes, n_threads):
            activation[done : done + len(states)] = states[:, columns]
            done += len(states)
        return Trace(Reading._make(part[:done] for part in reading), activation[:done])

    def most_active(self, text: Text, n: int = 10, *, n_threads: int | None = None) -> list[Ranking]:
        """The `n` most active words after each known word of `text`, in far less memory than a `trace`.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> [found[0][0] for found in network.most_active("The ship put to sea.")]
            ['ship', 'sea']
        """
        runs = self._states(self._known(text).nodes, n_threads)
        return [ranking for states in runs for ranking in self._largest(states, n)]

    def _stretch(self, text: Text, start: int, stop: int | None, settle: bool) -> tuple[Nodes, Floats]:
        reading = self._known(text)
        limit = np.inf if stop is None else whole_number("stop", stop, 0)
        first, end = np.searchsorted(reading.positions, [whole_number("start", start, 0), limit])
        if first >= end:
            raise InputError(f"the stretch from {start} to {stop} has no word that the network knows")
        span = np.array([[0, first, end]], np.int64)
        (vectors,) = self._weights.fading_rule.means(reading.nodes, span, bool(settle), 1)
        return reading.nodes[first:end], vectors

    def context_vector(
        self, text: Text, start: int = 0, stop: int | None = None, *, settle: bool = False
    ) -> Floats:
        """Each node's mean activation over the steps of text[start:stop], the text being fed from its start.

        With `settle`, the activation that is still spreading at `stop` is counted too, until it has faded.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.context_vector("The ship put to sea.")
            array([0.75 , 0.675], dtype=float32)
        """
        _, (vector,) = self._stretch(text, start, stop, settle)
        return vector

    def context(
        self,
        text: Text,
        n: int = 10,
        *,
        absent: bool = False,
        start: int = 0,
        stop: int | None = None,
        settle: bool = True,
    ) -> Ranking:
        """The `n` context words of `text`, with their mean activation, the most active first.

        Args:
            text: A string, or a list of lemmas. It is an error if the network knows none of its words.
            n: How many words to give.
            absent: Give only words that the text lacks.
            start: Where the stretch that is asked about begins, in a string's characters or a list's items.
            stop: Where it ends. None is the end of the text.
            settle: Count activation until it has faded, so that the last word spreads as far as the first.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> [(word, round(level, 1)) for word, level in network.context("The ship was late.")]
            [('ship', 3.9), ('sea', 2.7)]
        """
        nodes, vectors = self._stretch(text, start, stop, settle)
        if absent:
            vectors[0, self.finder.present(nodes)] = 0
        return self._largest(vectors, n)[0]

    def _batches(
        self, texts: Iterable[Text], settle: bool, n_threads: int
    ) -> Iterator[tuple[list[Nodes], Floats]]:
        """The nodes and the context vectors of texts, in runs. A text without nodes gets zeros."""
        if isinstance(texts, str):
            raise InputError("texts must be a list of texts, not one string")
        rule, stream = self._weights.fading_rule, iter(texts)
        unknown: list[int] = []
        done = 0
        while fed := [self.finder.locate(text)[0] for text in islice(stream, _TEXTS_AT_ONCE)]:
            bounds = offsets([len(nodes) for nodes in fed])
            unknown += (done + np.flatnonzero(np.diff(bounds) == 0)).tolist()
            done += len(fed)
            spans = np.stack([bounds[:-1], bounds[:-1], bounds[1:]], 1)
            for vectors in rule.means(np.concatenate(fed), spans, bool(settle), n_threads):
                yield fed[: len(vectors)], vectors
                fed = fed[len(vectors) :]
        if unknown:
            message = f"{len(unknown):,} of {done:,} texts are empty or have no word that the network knows"
            warnings.warn(f"{message}; the first is at index {unknown[0]}", PlsiWarning, stacklevel=3)

    def context_vectors(
        self, texts: Iterable[Text], *, settle: bool = False, n_threads: int | None = None
    ) -> Floats:
        """`context_vector` of each text, as rows. A text with no known word gets zeros, and a warning.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.context_vectors(["A ship.", "The sea."]).tolist()
            [[1.0, 0.0], [0.0, 1.0]]
        """
        runs = [vectors for _, vectors in self._batches(texts, settle, resolve_threads(n_threads))]
        return np.concatenate([np.empty((0, len(self)), np.float32), *runs])

    def contexts(
        self,
        texts: Iterable[Text],
        n: int = 10,
        *,
        absent: bool = False,
        settle: bool = True,
        n_threads: int | None = None,
    ) -> list[Ranking]:
        """`context` of each text, far more quickly than one by one.

        A text with no known word gets an empty list, and a warning.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> [found[0][0] for found in network.contexts(["A ship.", "The sea."], absent=True)]
            ['sea', 'ship']
        """
        rankings, n_threads = [], resolve_threads(n_threads)
        for fed, vectors in self._batches(texts, settle, n_threads):
            for row, nodes in enumerate(fed if absent else ()):
                vectors[row, self.finder.present(nodes)] = 0
            rankings += self._largest(vectors, n, n_threads)
        return rankings

    def sources(self, text: Text, words: Iterable[str], n: int = 3) -> dict[str, Ranking]:
        """For each of `words`, the `n` words of `text` that gave it most activation, with their shares.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.sources("The ship was late.", ["sea"])
            {'sea': [('ship', 1.0)]}
        """
        return self.sources_in([(text, words)], n)[0]

    def sources_in(
        self, cases: Iterable[tuple[Text, Iterable[str]]], n: int = 3, *, n_threads: int | None = None
    ) -> list[dict[str, Ranking]]:
        """`sources` of each (text, words). A word is followed back only once, however many texts ask."""
        n = whole_number("n", n, 0)
        found, asking = [], defaultdict(list)
        for text, words in cases:
            nodes, counts = np.unique(self._known(text).nodes, return_counts=True)
            found.append({word: Ranking() for word in ([words] if isinstance(words, str) else words)})
            for word, ranking in found[-1].items():
                asking[self.index(word)].append((ranking, nodes, counts))
        reaches = self._weights.fading_rule.reach(list(asking), resolve_threads(n_threads))
        for reach, askers in zip(reaches, asking.values(), strict=True):
            for ranking, nodes, counts in askers:
                parts = reach[nodes] * counts
                shares = (parts / (parts.sum() or 1)).astype(np.float32)
                names = [self.lexicon.words[node] for node in nodes.tolist()]
                ranking += most_active(shares[None], min(n, len(names))).named(names)[0]
        return found

    def cohesion(self, text: Text, size: int = 40, *, n_threads: int | None = None) -> Cohesion:
        """How well the `size` known words before each gap of `text` agree with the `size` after it.

        Returns:
            The `positions` of the gaps, and their `scores` from 0 to 1. Its `boundaries()` are the positions
            at which the topic changes.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 0], [0, 0]], ["ship", "tax"])
            >>> network.cohesion(["ship"] * 20 + ["tax"] * 20, size=8).boundaries()
            [20]
        """
        reading, size = self._known(text), whole_number("size", size, 1)
        if len(reading.nodes) < 2:
            raise InputError("cohesion needs a text with at least two words that the network knows")
        gaps, scores = cohesion(self._weights.fading_rule, reading.nodes, size, resolve_threads(n_threads))
        return Cohesion(reading.positions[gaps], scores)

    # Files and display

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write the network to one file, which `plsi.load` opens.

        A file that plsi did not save is replaced only with `force`.

        Example:
            >>> network = plsi.Network.from_matrix([[0, 1], [1, 0]], ["ship", "sea"])
            >>> network.save("network.plsi")
            >>> plsi.load("network.plsi").words
            ['ship', 'sea']
        """
        members = {**self.finder.members(), **self._weights.members(), **self.scorer.members("similar")}
        members |= {} if self.frequencies is None else {"frequencies": self.frequencies}
        write_archive(path, "network", self.meta, members, force=force)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Network":
        finder = NodeFinder.from_archive(archive)
        n_nodes = len(finder.lexicon)
        frequencies = archive.array("frequencies", np.int64) if "frequencies" in archive else None
        if not (
            (frequencies is None or frequencies.shape == (n_nodes,))
            and isinstance(archive.meta["parameters"], dict)
            and isinstance(archive.meta.get("corpus"), dict | None)
        ):
            raise ValueError("the description does not match the words")
        similar = (Neighbours if "similar/ids" in archive else Profiles).from_archive(archive, "similar")
        network = cls(finder, similar, Weights.from_archive(archive, n_nodes), archive.meta, frequencies)
        network._archive = archive
        return network

    def describe(self) -> str:
        """Such as "3,000 words, 150,212 links; measure=cosine, weights=mixed, alpha=0.5, gain=0.35"."""
        parameters = self.meta["parameters"]
        names = ["measure"] if "measure" in parameters else []
        if parameters.get("window"):
            names += [name for name in ("window", "cutoff", "terms", "repeats") if name in parameters]
        names += ["weights"] if "weights" in parameters else []
        shown = ", ".join(f"{name}={parameters.get(name)}" for name in (*names, "alpha", "gain"))
        return f"{len(self):,} words, {self.n_links:,} links; {shown}"

    def _samples(self) -> dict[str, Ranking]:
        words = self.lexicon.words[:: max(1, len(self) // 20)][:5]
        return {word: self.associates(word, 5) for word in words}
