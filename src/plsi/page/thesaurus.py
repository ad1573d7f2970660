"""The page's data for explaining a thesaurus, cut to a size that grows only with the number of words.

Its rows are the thesaurus's entries. A cell is the count of one entry in one context.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plsi.matrix.rows import Integers, level, offsets, row_of_entries
from plsi.page import _quoting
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
_UNSHARED = 4.0  # times as late is a context quoted that is only typical of its word
_SENTENCES_PER_PART = 4096  # the page unpacks a part when it first shows one of its sentences


def explanation_parts(thesaurus: "Thesaurus", lists: Lists, quote: bool) -> Iterator[tuple[str, Part]]:
    """`lists` are the neighbours that the page shows. With `quote` it holds sentences of the corpus."""
    if thesaurus.evidence:
        yield from _evidence_parts(thesaurus.evidence, lists.ids, quote)
    if thesaurus.classes:
        yield "classes", _class_part(thesaurus.classes)


def sense_part(thesaurus: "Thesaurus", quote: bool) -> Part:
    """By entry, as `Thesaurus.senses` gives them."""
    part, words, word_of = {}, thesaurus.lexicon.words, thesaurus.entries.word
    for entry, whole in thesaurus.ambiguous.items():
        groups = [group[:_SENSE_WORDS] for group in whole]
        senses = described(
            groups, entry, [[words[at] for at in word_of[group]] for group in groups], thesaurus.evidence
        )
        part[str(entry)] = [vars(sense) | ({} if quote else {"sentence": None}) for sense in senses]
    return part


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


def _quoting_order(
    rows: Integers, columns: Integers, strengths: NDArray[Any], ids: NDArray[np.int32]
) -> Integers:
    """The cells as explanations would quote them, the best contexts of the best pairs first."""
    indptr = offsets(np.bincount(rows, minlength=len(ids)))
    strengths = strengths.astype(np.float32)
    places = Lists.of_runs(indptr, strengths, CELLS).ids
    row, rank = np.nonzero(places >= 0)
    turns = np.full(len(rows), _UNSHARED * (1 + CELLS), np.float32)
    turns[indptr[row] + places[row, rank]] = _UNSHARED * (1 + rank)
    neighbours = np.ascontiguousarray(ids[:, :_EXPLAINED], np.int32)
    _quoting.lower_for_shared(indptr, columns, strengths, int(columns.max()) + 1, neighbours, turns)
    # Tenths of a turn fit in 16 bits, which NumPy sorts in linear time.
    return np.argsort((10 * turns).astype(np.uint16), kind="stable")


def _sentences(examples: "Examples", wanted: NDArray[Any], budget: int) -> Integers:
    """The distinct sentences of `wanted`, in its order, for as long as they fit."""
    wanted = wanted[wanted >= 0]
    first_place = np.full(len(examples.offsets), len(wanted))
    np.minimum.at(first_place, wanted, np.arange(len(wanted)))
    wanted = wanted[first_place[wanted] == np.arange(len(wanted))]
    return np.sort(wanted[np.cumsum(np.diff(examples.offsets)[wanted]) <= budget])


def _sentence_parts(examples: "Examples", sentences: Integers) -> Iterator[tuple[str, Part]]:
    text = memoryview(examples.text.data)
    for number, at in enumerate(range(0, len(sentences), _SENTENCES_PER_PART)):
        some = sentences[at : at + _SENTENCES_PER_PART]
        spans = zip(examples.offsets[some].tolist(), examples.offsets[some + 1].tolist(), strict=True)
        yield f"sentences{number}", {"sentences": [str(text[lo:hi], "utf-8", "replace") for lo, hi in spans]}


def _evidence_parts(evidence: "Evidence", ids: NDArray[np.int32], quote: bool) -> Iterator[tuple[str, Part]]:
    """The counts by context and, with `quote`, the examples. `ids` are the neighbours that the page lists."""
    counts, n_entries, examples = evidence.counts, len(ids), evidence.examples
    scale, rows = max(n_entries, _SMALL), row_of_entries(counts)
    strengths = evidence.strengths()
    kept = _heaviest(rows, strengths, CELLS * scale)
    is_used = np.bincount(counts.indices[kept], minlength=counts.n_columns) > 0
    used, columns = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[counts.indices[kept]]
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
        yield "evidence", part
        return
    chosen = examples.chosen[kept]
    order = _quoting_order(rows[kept], columns, strengths[kept], ids)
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
    yield "evidence", part
    yield from _sentence_parts(examples, sentences)
