"""The page's data for explaining a thesaurus, cut to a size that grows only with the number of words.

Its rows are the thesaurus's entries. A cell is the count of one entry in one context.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers, level, offsets, row_of_entries
from plsi.page.packing import Part, narrow, rounded, sparse_rows
from plsi.similarity.lists import Lists, among_largest
from plsi.thesaurus.senses import described

if TYPE_CHECKING:
    from plsi.thesaurus.classes import LatentClasses
    from plsi.thesaurus.evidence import Evidence, Examples
    from plsi.thesaurus.thesaurus import Thesaurus

# What a page holds per entry, on average. A small thesaurus gets as much as one of `_SMALL` words.
CELLS = 110
SENTENCE_BYTES = 900
CLASSES = 24
_SMALL = 4000
_LARGE = 10_000  # words, past which each one's share of sentences falls to half
_LEAST_SHARE = 0.005  # of a word's probability, for a class to be kept
_SENSE_WORDS = 10
_EXPLAINED = 10  # neighbours of a word whose shared contexts get examples
_QUOTED = 3  # contexts of a pair that get them
_UNSHARED = 4.0  # times as late is a context quoted that is only typical of its word
_SENTENCES_PER_PART = 4096  # the page unpacks a part when it first shows one of its sentences


def thesaurus_parts(thesaurus: "Thesaurus", lists: Lists, quote: bool) -> dict[str, Part]:
    """`lists` are the neighbours that the page shows. With `quote` it holds sentences of the corpus."""
    parts = {"classes": _class_part(thesaurus.classes)} if thesaurus.classes else {}
    parts |= {"senses": _sense_part(thesaurus, quote)} if thesaurus.ambiguous else {}
    return parts | (_evidence_parts(thesaurus.evidence, lists.ids, quote) if thesaurus.evidence else {})


def _sense_part(thesaurus: "Thesaurus", quote: bool) -> Part:
    """By entry, as `Thesaurus.senses` gives them."""
    part, words, word_of = {}, thesaurus.lexicon.words, thesaurus.entries.word
    for entry, whole in thesaurus.ambiguous.items():
        groups = [group[:_SENSE_WORDS] for group in whole]
        senses = described(
            groups, entry, [[words[at] for at in word_of[group]] for group in groups], thesaurus.evidence
        )
        part[str(entry)] = [vars(sense) | ({} if quote else {"sentence": None}) for sense in senses]
    return part


def _best(rows: Integers, weights: NDArray[Any], n: int) -> tuple[Integers, Integers]:
    """The `n` heaviest cells of each row, and their ranks. `rows` is sorted, and weights are positive."""
    indptr = offsets(np.bincount(rows))
    places = Lists.of_runs(indptr, weights, n).ids
    row, rank = np.nonzero(places >= 0)
    return indptr[row] + places[row, rank], rank


def _heaviest(rows: Integers, weights: NDArray[Any], budget: int) -> Integers:
    """At most `budget` cells: short rows stay whole, and long ones are cut to one length."""
    sizes = np.bincount(rows)
    return np.flatnonzero(among_largest(offsets(sizes), weights, level(sizes, budget)))


def _class_part(classes: "LatentClasses") -> Part:
    p = classes.p_z_given_word
    rows, columns = np.nonzero(p >= _LEAST_SHARE)
    kept = _heaviest(rows, p[rows, columns], CLASSES * max(len(p), _SMALL))
    rows, columns = rows[kept], columns[kept]
    return {
        "sizes": classes.p_z.astype(np.float32),
        "columns": classes.words,
        "rows": classes.contexts,
        **sparse_rows("share", rows, columns, len(p)),
        "shares": rounded(p[rows, columns], 11),
    }


def _urgency(
    rows: Integers, columns: Integers, strengths: NDArray[Any], ids: NDArray[np.int32]
) -> NDArray[Any]:
    """How early an explanation would quote each cell: low for the best contexts of the best pairs."""
    from scipy.sparse import csr_array

    # A cell is stored as its position plus 1, so that it can be found again in a product.
    width, empty_row = int(columns.max()) + 1, len(ids)
    cells = csr_array((np.arange(1, len(rows) + 1), (rows, columns)), (empty_row + 1, width))
    is_seen, keys = cells.astype(bool), rows * width + columns
    urgency = np.full(len(rows), _UNSHARED * (1 + CELLS))
    strongest, rank_in_row = _best(rows, strengths, CELLS)
    urgency[strongest] = _UNSHARED * (1 + rank_in_row)
    for rank, neighbours in enumerate(ids.T[:_EXPLAINED], 1):
        partner = np.append(np.where(neighbours >= 0, neighbours, empty_row), empty_row)
        own = cells.multiply(is_seen[partner]).data - 1
        other = np.searchsorted(keys, partner[rows[own]] * width + columns[own])
        quoted, place = _best(rows[own], np.minimum(strengths[own], strengths[other]), _QUOTED)
        for side in (own, other):
            np.minimum.at(urgency, side[quoted], rank**0.5 * (1 + place))
    return urgency


def _sentences(examples: "Examples", wanted: NDArray[Any], budget: int) -> Integers:
    """The distinct sentences of `wanted`, in its order, for as long as they fit."""
    wanted = wanted[wanted >= 0]
    wanted = wanted[np.sort(np.unique(wanted, return_index=True)[1])]
    return np.sort(wanted[np.cumsum(np.diff(examples.offsets)[wanted]) <= budget])


def _sentence_parts(examples: "Examples", sentences: Integers) -> Iterator[tuple[str, Part]]:
    text = memoryview(examples.text.data)
    for number, at in enumerate(range(0, len(sentences), _SENTENCES_PER_PART)):
        some = sentences[at : at + _SENTENCES_PER_PART]
        spans = zip(examples.offsets[some].tolist(), examples.offsets[some + 1].tolist(), strict=True)
        yield f"sentences{number}", {"sentences": [str(text[lo:hi], "utf-8", "replace") for lo, hi in spans]}


def _evidence_parts(evidence: "Evidence", ids: NDArray[np.int32], quote: bool) -> dict[str, Part]:
    """The counts by context and, with `quote`, the examples. `ids` are the neighbours that the page lists."""
    counts, n_entries, examples = evidence.counts, len(ids), evidence.examples
    scale, rows = max(n_entries, _SMALL), row_of_entries(counts)
    strengths = evidence.strengths()
    kept = _heaviest(rows, strengths, CELLS * scale)
    used, columns = np.unique(counts.indices[kept], return_inverse=True)
    totals = np.bincount(counts.indices, counts.data, counts.n_columns)
    part = {
        "contexts": [evidence.contexts[context] for context in used.tolist()],
        "contextShares": (totals[used] / totals.sum()).astype(np.float32),
        **sparse_rows("cell", rows[kept], columns, n_entries),
        "counts": counts.data[kept],
        "totals": evidence.frequencies.astype(np.float64),
        "trimmed": (np.bincount(rows[kept], minlength=n_entries) < np.diff(counts.indptr)).astype(np.uint8),
    }
    if not (quote and examples and len(examples.text)):
        return {"evidence": part}
    chosen = examples.chosen[kept]
    order = np.argsort(_urgency(rows[kept], columns, strengths[kept], ids), kind="stable")
    budget = SENTENCE_BYTES * min(scale, max(_LARGE, n_entries // 2))
    sentences = _sentences(examples, chosen[order], budget)
    number = np.zeros(len(examples.offsets), np.int64)  # the last slot answers for -1
    number[sentences] = np.arange(1, len(sentences) + 1)
    quoted = number[chosen] > 0
    part |= {
        "quoted": quoted.astype(np.uint8),
        "sentenceOfQuoted": narrow(number[chosen[quoted]] - 1),
        "sentencesPerPart": _SENTENCES_PER_PART,
    }
    return {"evidence": part, **dict(_sentence_parts(examples, sentences))}
