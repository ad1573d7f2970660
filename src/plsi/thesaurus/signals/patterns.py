"""What stands between two words in a sentence: "x and y" speaks for siblings, "x (y)" for synonyms."""

import numpy as np
from numpy.typing import NDArray

from plsi.corpus._counter import Counter
from plsi.corpus.stream.tokens import MARKERS
from plsi.corpus.words.words import Words
from plsi.matrix.rows import Integers
from plsi.runtime.threads import in_parallel
from plsi.thesaurus.indexing import IndexedText
from plsi.thesaurus.pairs import Pairs
from plsi.thesaurus.signals.signal import Signal

# Where several stand between two words, the later in this table decides.
JOINTS = {
    "to": "to into bis zu à hasta tot till até",
    "comma": ", ; 、 ( （",
    "slash": "/ - |",
    "and": "and & und sowie et y e ed en och og ja i и ve és と 和",
    "or": "or nor oder bzw ou o u oppure eller tai lub nebo или veya vagy 或",
    "contrast": "not but than versus vs instead nicht sondern statt mais sino pero ma maar men mutta а но",
}
PATTERNS = ("near", "parallel", "adjacent", "joined", *JOINTS)
COORDINATING = "comma", "slash", "and", "or", "contrast", "parallel"
NEAR, PARALLEL, ADJACENT, JOINED = range(4)
REACH, MAX_JOINT = 7, 3  # occurrences of headwords that are looked through; tokens of a joint
_CONTENT = len(PATTERNS)


def _joints(words: Words) -> NDArray[np.int8]:
    """The pattern that each type makes if it stands between two words; above them all for a content word."""
    of_word = np.full(len(words.spellings), JOINED, np.int8)
    for name, joints in JOINTS.items():
        of_word[words.find(joints.split())] = PATTERNS.index(name)
    return np.where(words.is_content, _CONTENT, of_word[words.of_type]).astype(np.int8)


def count_patterns(indexed: IndexedText, pairs: Pairs, n_threads: int) -> NDArray[np.int32]:
    """(patterns, pairs), from every occurrence."""
    headwords, words, stream = indexed.headwords, indexed.headwords.words, indexed.tokens.stream
    numbers, joints = Counter(), _joints(words)
    numbers.number(pairs.keys_of(pairs.first, pairs.second))

    def in_chunk(chunk: tuple[int, int]) -> Integers:
        ids, starts, ends = headwords.occurrences_in(*chunk).in_order()
        sentence = np.cumsum(stream[slice(*chunk)] < MARKERS, dtype=np.int32)[starts - chunk[0]]
        cells = []
        for step in range(1, REACH + 1):
            left = np.flatnonzero((sentence[:-step] == sentence[step:]) & (ends[:-step] <= starts[step:]))
            pair = numbers.find(pairs.keys_of(ids[left], ids[left + step]))
            left, pair = left[pair >= 0], pair[pair >= 0]
            cells.append(
                _patterns(words, joints, starts[left], ends[left], starts[left + step], ends[left + step])
                * len(pairs)
                + pair
            )
        return np.concatenate(cells)

    counts = np.zeros((len(PATTERNS), len(pairs)), np.int32)
    for cells in in_parallel(in_chunk, indexed.tokens.chunks(), n_threads):
        np.add.at(counts.reshape(-1), cells, np.int32(1))
    return counts


def _patterns(
    words: Words,
    joints: NDArray[np.int8],
    start: Integers,
    end: Integers,
    next_start: Integers,
    next_end: Integers,
) -> Integers:
    stream = words.tokens.stream
    pattern = np.full(len(start), ADJACENT)
    for at in range(MAX_JOINT):
        pattern = np.maximum(pattern, joints[stream.take(end + at, mode="clip")] * (end + at < next_start))

    def same(one: Integers, other: Integers) -> NDArray[np.bool_]:
        return (words.of_type[stream[one]] == words.of_type[stream[other]]) & words.is_content[stream[one]]

    # "left join or right join" sets its two words against each other too.
    is_parallel = same(start - 1, next_start - 1) | same(end, next_end)
    is_apart = (pattern == _CONTENT) | (next_start - end > MAX_JOINT)
    return np.where(is_apart, np.where(is_parallel, PARALLEL, NEAR), pattern)


def measure(indexed: IndexedText, pairs: Pairs, stated: dict[str, tuple[Integers, Integers]]) -> Signal:
    """`stated` has a pair for each time that the text gives one name for another, by kind."""
    counts = dict(zip(PATTERNS, count_patterns(indexed, pairs, indexed.n_threads), strict=True))
    totals = indexed.headwords.counts
    rarer = np.minimum(totals[pairs.first], totals[pairs.second]) + 10
    shares = {
        "coordinated share": sum(counts[name] for name in COORDINATING) / rarer,
        "near share": sum(counts.values()) / rarer,
    }
    for kind, both in stated.items():
        counts[kind] = np.bincount(pairs.places(*both)[1], minlength=len(pairs))
    # A name that is brought in by brackets has few uses besides, or none.
    shares["stated share"] = sum(counts[kind] for kind in stated) / (rarer - 9)
    features = {name: np.log1p(values, dtype=np.float32) for name, values in counts.items()}
    return Signal(features | {name: np.sqrt(values) for name, values in shares.items()}, {}, indexed.in_text)
